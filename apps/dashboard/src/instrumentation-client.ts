import { config } from 'zod';

// The page's security policy forbids eval, which zod would try.
config({ jitless: true });
