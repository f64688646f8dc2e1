/* For the definition of a small, hot function whose header must hide what it touches. A release is optimised as a
 * whole, so this inlines it into callers in other files too. */
#ifndef COMMON_BASE_INLINE_H
#define COMMON_BASE_INLINE_H

#define ALWAYS_INLINE extern inline __attribute__((always_inline))

/* The same for a static one, which the compiler would stop inlining once the program has grown enough. */
#define STATIC_ALWAYS_INLINE static inline __attribute__((always_inline))

#endif
