/* A snapshot file, as it is and with its checksums made right. */
#include "coordinator/store/scan.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static void read_snapshot(frame_t file)
{
    snapshot_scan_t scan;
    if (scan_snapshot(file, &scan) == READ_GOOD) {
        fuzz_check_settings(scan.head.settings);
        for (size_t i = 0; i < scan.head.roster_count; i++)
            assert(memchr(scan.head.roster[i].name, '\0', CLIENT_NAME_BYTES));
        for (size_t i = 0; i < scan.frames.count; i++)
            assert(scan.frames.at[i].at + scan.frames.at[i].bytes < file.at + file.bytes);
    }
    snapshot_scan_free(&scan);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_snapshot((frame_t){data, size});
    uint8_t *resealed = fuzz_reseal(data, size, true);
    read_snapshot((frame_t){resealed, size});
    free(resealed);
    return 0;
}
