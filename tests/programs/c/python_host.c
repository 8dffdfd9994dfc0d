// SPDX-License-Identifier: GPL-2.0-or-later
// Linked with the static libpython, this is an interpreter that has its symbols.
#include <Python.h>

int main(int argc, char** argv)
{
   return Py_BytesMain(argc, argv);
}
