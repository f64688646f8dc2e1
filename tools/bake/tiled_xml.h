/* Turns Tiled's XML (TMX, TSX and TX) into the layout of its JSON, so that one reader serves both. */
#ifndef TOOLS_BAKE_TILED_XML_H
#define TOOLS_BAKE_TILED_XML_H

#include "common/files/diagnostics.h"

#include <jansson.h>

/* `text` is UTF-8. Attributes become strings, and the root's name its "type". Reports why and returns NULL if it
 * cannot. It opens no other file and expands no entity that a file declares. */
json_t *tiled_xml_parse(const char *path, const char *text, size_t bytes, diagnostics_t *diagnostics);

#endif
