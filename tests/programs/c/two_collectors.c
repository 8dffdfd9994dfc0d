// SPDX-License-Identifier: GPL-2.0-or-later
// Links libgc and Lua, and uses those that its arguments name.
#include <gc.h>
#include <lua5.4/lauxlib.h>
#include <lua5.4/lua.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char** argv)
{
   for (int i = 1; i < argc; i++) {
      if (strcmp(argv[i], "libgc") == 0) {
         GC_INIT();
         GC_gcollect();
         printf("%lu\n", (unsigned long)GC_get_gc_no());
      } else {
         lua_State* state = luaL_newstate();
         lua_gc(state, LUA_GCSTOP);
         for (int n = 0; n < 5; n++)
            lua_gc(state, LUA_GCCOLLECT);
      }
   }
   return 0;
}
