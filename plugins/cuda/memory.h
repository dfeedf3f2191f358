/* Blocks of memory from the driver. Every function needs a GPU's context to be current. */
#ifndef CUDA_MEMORY_H
#define CUDA_MEMORY_H

#include "gpu.h"

/* What the driver aligns every kind of block to. */
enum { BLOCK_ALIGNMENT = 256 };

typedef enum { DEVICE_MEMORY, MANAGED_MEMORY, PINNED_MEMORY } memory_kind;

/* A block for use on the scope's stream. If memory has run out, it trims and tries once more. */
tenon_status allocate_block(const gpu_scope *scope, memory_kind kind, size_t bytes,
                            CUdeviceptr *out);

/* Frees a block after the work that is queued on the scope's stream. If that is being captured, the
 * block stays until finish_all_work(). */
void free_block(const gpu_scope *scope, memory_kind kind, CUdeviceptr block, size_t bytes);

/* Waits for the whole context, which ruins any capture in it. So only a caller that was asked to
 * wait for the GPU does this. */
CUresult finish_all_work(const gpu_scope *scope);

/* Gives up what is kept and can be had by waiting for the scope's stream alone. */
void make_room(const gpu_scope *scope, memory_kind kind);

/* The bytes that are freed but kept, and giving them up. The pinned ones belong to no one GPU. */
uint64_t cached_bytes(const gpu_scope *scope, memory_kind kind);
void trim_cache(const gpu_scope *scope, memory_kind kind);

#endif
