#include "coordinator/tick/imprint.h"

#include <xxhash.h>
/* Every byte of input is hashed. This gives the same hashes by the widest instructions that the processor has. */
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h>
#endif

imprint_t imprint_of(frame_t commands, uint32_t count, uint64_t sender_id, tick_t from_tick)
{
    const uint64_t parts[] = {XXH3_64bits(commands.at, commands.bytes), count, sender_id};
    uint64_t hash = XXH3_64bits(parts, sizeof parts);
    return (imprint_t){MAX(hash, 1), sender_id ? 0 : from_tick};
}

/* Two clients with no sender_id may send the same commands. But one that resumes from before the original's session
 * began was not in that session. */
bool imprint_is_repeat(imprint_t original, imprint_t later)
{
    return original.hash == later.hash && (later.from_tick == 0 || later.from_tick >= original.from_tick);
}
