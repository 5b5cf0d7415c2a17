export { prepareImage } from './image.ts';
export { Privacy } from './privacy.ts';
