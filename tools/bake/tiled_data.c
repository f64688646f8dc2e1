#include "tools/bake/tiled_data.h"

#include "common/base/vec.h"

#include <endian.h>
#include <sodium.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

static const char SPACE[] = " \t\r\n";

static bool is_count(const tiled_file_t *file, size_t found, size_t count)
{
    return found == count || tiled_fail(file, "it holds %zu tiles, but its width and height make %zu", found, count);
}

static bool fail_too_many(const tiled_file_t *file, size_t count)
{
    return tiled_fail(file, "it holds more than the %zu tiles that its width and height make", count);
}

static bool fail_tile(const tiled_file_t *file, size_t index)
{
    return tiled_fail(file, "tile %zu is not a whole number from 0 to %u", index + 1, UINT32_MAX);
}

/* Returns what follows the number and any space, or NULL. */
static const char *take_gid(const char *text, uint32_t *gid)
{
    char *end = NULL;
    long long number = strtoll(text, &end, 10);
    *gid = (uint32_t)number;
    return end != text && number == *gid ? end + strspn(end, SPACE) : NULL;
}

static bool from_list(const tiled_file_t *file, const json_t *list, uint32_t *gids, size_t count)
{
    if (!is_count(file, json_array_size(list), count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_array_get(list, i);
        double number = json_number_value(item);
        const char *rest = NULL;
        if (json_is_string(item))
            rest = take_gid(json_string_value(item), &gids[i]);
        else if (json_is_number(item) && number >= 0 && number <= UINT32_MAX && (gids[i] = (uint32_t)number) == number)
            continue;
        if (!rest || *rest)
            return fail_tile(file, i);
    }
    return true;
}

static bool from_csv(const tiled_file_t *file, const char *text, uint32_t *gids, size_t count)
{
    size_t found = 0;
    for (; *(text += strspn(text, SPACE)); found++) {
        if (found == count)
            return fail_too_many(file, count);
        text = take_gid(text, &gids[found]);
        if (!text || (*text && *text++ != ','))
            return fail_tile(file, found);
    }
    return is_count(file, found, count);
}

static bool is_size(const tiled_file_t *file, size_t bytes, size_t count)
{
    if (bytes % sizeof(uint32_t))
        return tiled_fail(file, "its data ends in the middle of a tile");
    return is_count(file, bytes / sizeof(uint32_t), count);
}

static bool from_deflate(const tiled_file_t *file, const char *compression, uint8_t *packed, size_t bytes,
                         uint32_t *gids, size_t count)
{
    enum { GZIP_OR_ZLIB = MAX_WBITS + 32 };
    z_stream stream = {.next_in = packed,
                       .avail_in = (uInt)bytes,
                       .next_out = (Bytef *)gids,
                       .avail_out = (uInt)(count * sizeof *gids)};
    if (inflateInit2(&stream, GZIP_OR_ZLIB) != Z_OK)
        out_of_memory(bytes);
    int status = inflate(&stream, Z_FINISH);
    if (status == Z_STREAM_END)
        is_size(file, stream.total_out, count);
    else if (status == Z_BUF_ERROR && stream.avail_in)
        fail_too_many(file, count);
    else
        tiled_fail(file, "its %s data is damaged: %s", compression, stream.msg ? stream.msg : "it is cut short");
    inflateEnd(&stream);
    return tiled_is_good(file);
}

static bool from_zstd(const tiled_file_t *file, const uint8_t *packed, size_t bytes, uint32_t *gids, size_t count)
{
    size_t result = ZSTD_decompress(gids, count * sizeof *gids, packed, bytes);
    if (ZSTD_getErrorCode(result) == ZSTD_error_dstSize_tooSmall)
        return fail_too_many(file, count);
    if (ZSTD_isError(result))
        return tiled_fail(file, "its zstd data is damaged: %s", ZSTD_getErrorName(result));
    return is_size(file, result, count);
}

static bool from_base64(const tiled_file_t *file, const char *compression, const char *text, uint32_t *gids,
                        size_t count)
{
    size_t length = strlen(text), bytes = 0;
    uint8_t *packed = must_calloc(length + 1, 1);
    if (sodium_base642bin(packed, length, text, length, SPACE, &bytes, NULL, sodium_base64_VARIANT_ORIGINAL) != 0)
        tiled_fail(file, "its data is not valid base64");
    else if (!strcmp(compression, "gzip") || !strcmp(compression, "zlib"))
        from_deflate(file, compression, packed, bytes, gids, count);
    else if (!strcmp(compression, "zstd"))
        from_zstd(file, packed, bytes, gids, count);
    else if (*compression)
        tiled_fail(file, "the compression '%.40s' is unknown; use gzip, zlib, zstd or none", compression);
    else if (is_size(file, bytes, count))
        memcpy(gids, packed, bytes);
    free(packed);
    if (!tiled_is_good(file))
        return false;
    for (size_t i = 0; i < count; i++)
        gids[i] = le32toh(gids[i]);
    return true;
}

bool tiled_data_decode(const tiled_file_t *file, const json_t *layer, const json_t *data, uint32_t *gids, size_t count)
{
    const char *encoding = tiled_text(file, layer, "encoding"), *text = json_string_value(data);
    if (json_is_array(data))
        from_list(file, data, gids, count);
    else if (!text)
        tiled_fail(file, "it has no tile data");
    else if (!*encoding || !strcmp(encoding, "csv"))
        from_csv(file, text, gids, count);
    else if (!strcmp(encoding, "base64"))
        from_base64(file, tiled_text(file, layer, "compression"), text, gids, count);
    else
        tiled_fail(file, "the encoding '%.40s' is unknown; use csv or base64", encoding);
    if (!tiled_is_good(file))
        return false;
    for (size_t i = 0; i < count; i++)
        gids[i] &= TILED_GID_MASK;
    return true;
}
