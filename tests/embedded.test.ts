import { describe } from '@jest/globals';
import { describeFarm } from './support/farm-behaviour.ts';
import { startEmbedded } from './support/farm.ts';

describe('an embedded farm', () => {
  describeFarm(startEmbedded);
});
