/* Users' text as the content of an XML element. */
#ifndef TOOLS_SUPPORT_TEXT_XML_TEXT_H
#define TOOLS_SUPPORT_TEXT_XML_TEXT_H

#include <stdio.h>

void xml_text_write(FILE *out, const char *text);

#endif
