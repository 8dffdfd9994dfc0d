// SPDX-License-Identifier: GPL-2.0-or-later
#include "ffi/kernel_held.h"

#include "base/guest.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_vkiscnums.h"

typedef enum { TIMER, QUEUE_NOTICE, SIGNAL_STACK, AIO_REQUEST, RING_REQUEST } Kind;

// A request that is still open. `key` is whatever the kernel knows it by.
typedef struct Held {
   struct Held* next_in_table;
   UWord key;
   Kind kind;
   UWord group; // its aio context or its ring, with which it ends
   UWord words[3];
} Held;

// An io_uring. The program and the kernel share its queues, so no system call tells when a
// completion has been read.
typedef struct {
   UWord fd;
   Addr submissions, completions, entries; // as mapped
   UInt seen_submissions, seen_completions;
   struct vki_io_uring_params parameters;
} Ring;

static VgHashTable* requests;
static XArray* rings; // Ring
static Bool has_used_epoll;

static UInt number_at(Addr address)
{
   Long number = 0;
   guest_read_integer(address, sizeof(UInt), &number);
   return (UInt)number;
}

// The table has compared the keys already.
static Word differs(const void* a, const void* b)
{
   const Held *x = a, *y = b;
   return x->kind != y->kind || x->group != y->group;
}

static void hold(Held held)
{
   Held* copy = NEW(Held);
   *copy = held;
   VG_(HT_add_node)(requests, copy);
}

static void let_go(Kind kind, UWord group, UWord key)
{
   VG_(free)(VG_(HT_gen_remove)(requests, &(Held){NULL, key, kind, group}, differs));
}

static void let_go_of_group(Kind kind, UWord group)
{
   VG_(HT_ResetIter)(requests);
   for (Held* held; (held = VG_(HT_Next)(requests));)
      if (held->kind == kind && held->group == group) {
         VG_(HT_remove_at_Iter)(requests);
         VG_(free)(held);
      }
}

static void replace(Kind kind, UWord key, UWord word, UWord other_word)
{
   let_go(kind, 0, key);
   if (word | other_word)
      hold((Held){NULL, key, kind, 0, {word, other_word}});
}

// From linux/io_uring.h.
enum { SETUP_SQE128 = 1 << 10, SETUP_CQE32 = 1 << 11, SETUP_NO_SQARRAY = 1 << 16 };
enum { OFF_CQ_RING = 0x8000000, OFF_SQES = 0x10000000 };
enum { SQE_SIZE = 64, SQE_ADDRESS = 16, SQE_USER_DATA = 32 };
enum { CQE_SIZE = 16, CQE_FLAGS = 12, CQE_F_MORE = 2 };

// Of the places in a queue from `seen` to `end`, only the last `size` are still there.
static UInt oldest_kept(UInt seen, UInt end, UInt size)
{
   return end - seen > size ? end - size : seen;
}

static void catch_up(Ring* ring)
{
   const struct vki_io_uring_params* p = &ring->parameters;
   if (!ring->submissions || !ring->entries)
      return;
   UInt tail = number_at(ring->submissions + p->sq_off.tail);
   for (UInt i = oldest_kept(ring->seen_submissions, tail, p->sq_entries); i != tail; i++) {
      UWord slot = i & (p->sq_entries - 1);
      if (!(p->flags & SETUP_NO_SQARRAY))
         slot = number_at(ring->submissions + p->sq_off.array + slot * sizeof(UInt));
      Addr entry = ring->entries + slot * (SQE_SIZE << !!(p->flags & SETUP_SQE128));
      UWord data = guest_pointer_at(entry + SQE_USER_DATA);
      hold(
         (Held){NULL, data, RING_REQUEST, ring->fd, {data, guest_pointer_at(entry + SQE_ADDRESS)}});
   }
   ring->seen_submissions = tail;

   Addr queue = ring->completions ? ring->completions : ring->submissions;
   UInt head = number_at(queue + p->cq_off.head);
   for (UInt i = oldest_kept(ring->seen_completions, head, p->cq_entries); i != head; i++) {
      UWord slot = i & (p->cq_entries - 1);
      Addr entry = queue + p->cq_off.cqes + slot * (CQE_SIZE << !!(p->flags & SETUP_CQE32));
      if (!(number_at(entry + CQE_FLAGS) & CQE_F_MORE))
         let_go(RING_REQUEST, ring->fd, guest_pointer_at(entry));
   }
   ring->seen_completions = head;
}

static void note_ring_mapping(UInt fd, UWord offset, Addr start)
{
   FOR_EACH (Ring, ring, rings)
      if (ring->fd == fd)
         *(offset == OFF_SQES      ? &ring->entries
           : offset == OFF_CQ_RING ? &ring->completions
                                   : &ring->submissions) = start;
}

// A ring lasts for as long as it is mapped, even if its descriptor is closed.
static void end_rings(Addr unmapped, UWord reused_fd)
{
   for (Word i = VG_(sizeXA)(rings) - 1; i >= 0; i--) {
      const Ring* ring = VG_(indexXA)(rings, i);
      if (ring->fd == reused_fd || (unmapped && ring->submissions == unmapped)) {
         let_go_of_group(RING_REQUEST, ring->fd);
         VG_(removeIndexXA)(rings, i);
      }
   }
}

void kernel_held_before_syscall(UInt number, const UWord* arguments)
{
   if (number == __NR_io_uring_enter)
      FOR_EACH (Ring, ring, rings)
         catch_up(ring);
}

// The first member of a struct sigevent is its sigval, and that of a stack_t its memory.
void kernel_held_after_syscall(ThreadId tid, UInt number, const UWord* arguments, UWord result)
{
   switch (number) {
   case __NR_epoll_ctl:
      has_used_epoll = True;
      break;
   case __NR_timer_create:
      replace(TIMER, number_at(arguments[2]), guest_pointer_at(arguments[1]), 0);
      break;
   case __NR_timer_delete:
      let_go(TIMER, 0, (UInt)arguments[0]);
      break;
   case __NR_mq_notify: {
      // With SIGEV_THREAD, glibc passes a cookie: its function, and then the program's sigval.
      UWord value = guest_pointer_at(arguments[1]);
      replace(QUEUE_NOTICE, (UInt)arguments[0], value, guest_pointer_at(value + sizeof(Addr)));
      break;
   }
   case __NR_sigaltstack:
      if (arguments[0])
         replace(SIGNAL_STACK, tid, guest_pointer_at(arguments[0]), 0);
      break;
   case __NR_io_submit:
      for (UWord i = 0; i < result; i++) {
         Addr request = guest_pointer_at(arguments[2] + i * sizeof(Addr));
         hold((Held){NULL,
                     request,
                     AIO_REQUEST,
                     arguments[0],
                     {request, guest_pointer_at(request + offsetof(struct vki_iocb, aio_data)),
                      guest_pointer_at(request + offsetof(struct vki_iocb, aio_buf))}});
      }
      break;
   case __NR_io_getevents:
   case __NR_io_pgetevents:
      for (UWord i = 0; i < result; i++)
         let_go(AIO_REQUEST, arguments[0],
                guest_pointer_at(arguments[3] + i * sizeof(struct vki_io_event) +
                                 offsetof(struct vki_io_event, obj)));
      break;
   case __NR_io_destroy:
      let_go_of_group(AIO_REQUEST, arguments[0]);
      break;
   case __NR_io_uring_setup:
      end_rings(0, result);
      if (guest_is_readable(arguments[1], sizeof(struct vki_io_uring_params))) {
         Ring ring = {result, .parameters = *(const struct vki_io_uring_params*)arguments[1]};
         VG_(addToXA)(rings, &ring);
      }
      break;
   case __NR_mmap:
      if (!(arguments[3] & VKI_MAP_ANONYMOUS))
         note_ring_mapping((UInt)arguments[4], arguments[5], result);
      break;
   case __NR_munmap:
      end_rings(arguments[0], ~(UWord)0);
      break;
   }
}

// An epoll's file has a line for each descriptor that it watches:
//    tfd:        5 events:       19 data:          4a5b2c0  pos:0 ino:3c0 sdev:d
static void visit_epoll(const HChar* descriptor, void (*visit)(UWord word))
{
   HChar *path = text_format("/proc/thread-self/fdinfo/%s", descriptor), buffer[4096];
   Int fd = VG_(fd_open)(path, VKI_O_RDONLY, 0), n;
   VG_(free)(path);
   if (fd < 0)
      return;
   XArray* text = NEW_ARRAY(HChar);
   while ((n = VG_(read)(fd, buffer, sizeof buffer)) > 0)
      VG_(addBytesToXA)(text, buffer, n);
   VG_(addBytesToXA)(text, "", 1);
   for (HChar* at = array_begin(text); (at = VG_(strstr)(at, " data:"));)
      visit(VG_(strtoull16)(at + VG_(strlen)(" data:"), &at));
   VG_(deleteXA)(text);
   VG_(close)(fd);
}

// Only the kernel knows which entries have outlived calls of dup, fork and close.
static Bool visit_epolls(void (*visit)(UWord word))
{
   Int folder = VG_(fd_open)("/proc/thread-self/fdinfo", VKI_O_RDONLY, 0), n;
   if (folder < 0)
      return False;
   ULong entries[512];
   while ((n = VG_(getdents64)(folder, (struct vki_dirent64*)entries, sizeof entries)) > 0)
      for (Int at = 0; at < n;) {
         const struct vki_dirent64* entry = (const void*)((const HChar*)entries + at);
         if (entry->d_name[0] != '.')
            visit_epoll(entry->d_name, visit);
         at += entry->d_reclen;
      }
   VG_(close)(folder);
   return n == 0;
}

Bool kernel_held_visit(void (*visit)(UWord word))
{
   FOR_EACH (Ring, ring, rings)
      catch_up(ring);
   VG_(HT_ResetIter)(requests);
   for (const Held* held; (held = VG_(HT_Next)(requests));)
      for (UInt i = 0; i < COUNT_OF(held->words); i++)
         visit(held->words[i]);
   return !has_used_epoll || visit_epolls(visit);
}

void kernel_held_init(void)
{
   requests = VG_(HT_construct)("gccost.kernel_held");
   rings = NEW_ARRAY(Ring);
}
