// SPDX-License-Identifier: GPL-2.0-or-later
// Writes records: JSON objects in comment lines. A key is NULL within an array.
#ifndef GCCOST_JSON_H
#define GCCOST_JSON_H

#include "base/stream.h"
#include "engine/symbols/position.h"

// Writes the commas between members and elements.
typedef struct {
   Stream* out;
   Bool needs_comma;
} Json;

// NULL text, and a number that is not known, are written as null.
void json_open(Json* json, const HChar* key, HChar bracket);
void json_close(Json* json, HChar bracket);
void json_text(Json* json, const HChar* key, const HChar* text);
void json_number(Json* json, const HChar* key, ULong number);
void json_number_if(Bool is_known, Json* json, const HChar* key, ULong number);
void json_pair(Json* json, const HChar* key, ULong first, ULong second); // as an array
void json_position(Json* json, Position position);                       // as "file" and "line"
Json json_begin_record(Stream* out, const HChar* kind);
void json_end_record(Json* json);

#endif
