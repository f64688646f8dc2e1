#include "tools/support/text/xml_text.h"

#include "common/base/units.h"
#include "common/base/utf8.h"

#include <inttypes.h>

/* XML has no way to write control characters, U+FFFE or U+FFFF. */
void xml_text_write(FILE *out, const char *text)
{
    while (*text) {
        uint32_t character = 0;
        size_t bytes = utf8_read(text, &character);
        bool writable = bytes && !utf8_is_control(character) && character != 0xfffe && character != 0xffff;
        if (!writable || character == '<' || character == '>' || character == '&')
            fprintf(out, "&#%" PRIu32 ";", writable ? character : 0xfffd);
        else
            fwrite(text, 1, bytes, out);
        text += MAX(bytes, 1);
    }
}
