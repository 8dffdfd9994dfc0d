// SPDX-License-Identifier: GPL-2.0-or-later
#include <memory>
#include <string>
#include <vector>

extern "C" {
#include <caml/custom.h>
#include <caml/mlvalues.h>
}

namespace
{

// Four blocks: itself, the title's text, the array of rows, and the margin.
struct alignas(64) Table {
   std::string title = std::string(199, 't');
   std::vector<long> rows = std::vector<long>(100);
   std::unique_ptr<char[]> margin{new char[300]};
};

Table*& table_of(value v)
{
   return *static_cast<Table**>(Data_custom_val(v));
}

void destroy(value v)
{
   delete table_of(v);
}

void free_without_destructor(value v)
{
   ::operator delete(table_of(v), std::align_val_t(64));
}

value make(custom_operations* ops)
{
   value v = caml_alloc_custom_mem(ops, sizeof(Table*), 1000);
   table_of(v) = new Table;
   return v;
}

} // namespace

extern "C" value table_deleted(value)
{
   static custom_operations ops = {"table", destroy};
   return make(&ops);
}

extern "C" value table_without_destructor(value)
{
   static custom_operations ops = {"table", free_without_destructor};
   return make(&ops);
}
