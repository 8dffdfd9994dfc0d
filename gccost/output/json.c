// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/json.h"

static void put_string(Stream* out, const HChar* text)
{
   stream_put(out, '"');
   for (const UChar* c = (const UChar*)text; *c; c++) {
      if (*c < ' ' || *c == '"' || *c == '\\')
         stream_print(out, "\\u%04x", (UInt)*c);
      else
         stream_put(out, (HChar)*c);
   }
   stream_put(out, '"');
}

static void begin_value(Json* json, const HChar* key)
{
   if (json->needs_comma)
      stream_put(json->out, ',');
   json->needs_comma = True;
   if (key)
      stream_print(json->out, "\"%s\":", key);
}

void json_open(Json* json, const HChar* key, HChar bracket)
{
   begin_value(json, key);
   stream_put(json->out, bracket);
   json->needs_comma = False;
}

void json_close(Json* json, HChar bracket)
{
   stream_put(json->out, bracket);
   json->needs_comma = True;
}

void json_text(Json* json, const HChar* key, const HChar* text)
{
   begin_value(json, key);
   if (text)
      put_string(json->out, text);
   else
      stream_print(json->out, "null");
}

void json_number(Json* json, const HChar* key, ULong number)
{
   begin_value(json, key);
   stream_put_number(json->out, number);
}

void json_number_if(Bool is_known, Json* json, const HChar* key, ULong number)
{
   if (is_known)
      json_number(json, key, number);
   else
      json_text(json, key, NULL);
}

void json_pair(Json* json, const HChar* key, ULong first, ULong second)
{
   json_open(json, key, '[');
   json_number(json, NULL, first);
   json_number(json, NULL, second);
   json_close(json, ']');
}

void json_position(Json* json, Position position)
{
   json_text(json, "file",
             position.file == UNKNOWN_FILE ? NULL : position_file_name(position.file));
   json_number_if(position.line > 0, json, "line", position.line);
}

Json json_begin_record(Stream* out, const HChar* kind)
{
   Json json = {out, False};
   stream_print(out, "# gccost ");
   json_open(&json, NULL, '{');
   json_text(&json, "record", kind);
   return json;
}

void json_end_record(Json* json)
{
   stream_print(json->out, "}\n");
}
