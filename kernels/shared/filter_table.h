// SPDX-License-Identifier: LGPL-2.1-or-later
// The layout of a separable filter's table of weights. The table is 32-bit words, and every `start` counts those.
#ifndef CLVIDEO_SHARED_FILTER_TABLE_H
#define CLVIDEO_SHARED_FILTER_TABLE_H

// The output rows, or blocks of columns, that show the picture. Each has an entry in the table. All of the borders
// share one more, which comes last and has no taps.
typedef struct {
  int first, count;
} PictureSpan;

static inline unsigned entry_number(const PictureSpan picture, const int index) {
  const unsigned number = index - picture.first;
  return number < (unsigned)picture.count ? number : (unsigned)picture.count;
}

// The entry of one output row. Its weights follow it, padded with zeros.
typedef struct {
  int first_input_row, taps;
  int prefetch_rows;  // As in a Plane. A filter may skip rows, so this leads to ones that a later entry reads.
} RowEntry;

// The input columns that one strip needs. Padding taps, of weight 0, read on from `end` to `end_of_reads`.
typedef struct __attribute__((aligned(16))) {
  int first, end, end_of_reads;
} StripEntry;

// The entry of one block of output columns is these vectors, each of one word for each column. For
// picked_columns.cl they are instead the first byte to read, the number of shuffles, and those shuffles.
enum {
  kFirstTapsVector,  // Where each column's first tap lies: in samples of the line, or in bytes once it is transposed
  kTapCountVector,   // Lane 0 has the most taps that any column has.
  kWeightsVector     // The weights of the first taps. Those of the others follow.
};

// Where sample `index` lies in a line with gaps. They put samples that are 8 or 16 apart in different banks of a GPU.
static inline int index_with_gaps(const int index) { return index + (int)((unsigned)index / 32); }

// The weights from one of the input's grids to one of the output's.
typedef struct {
  int rows_start, words_in_row_entry, strips_start, blocks_start, vectors_in_block_entry;
  PictureSpan rows, blocks;
} GridFilter;

// Where a vector of a block's entry lies, in vectors from the start. The entries of `interleaved` adjacent blocks take
// turns, so that a GPU's adjacent work-items read adjacent memory.
static inline unsigned vector_index(const GridFilter filter, const unsigned interleaved, const unsigned block,
                                    const int vector) {
  return (block / interleaved * filter.vectors_in_block_entry + vector) * interleaved + block % interleaved;
}

// Each side has a full-size grid, and a chroma grid if it is subsampled.
enum { kGridFilters = 4 };
static inline int grid_filter_number(const bool from_chroma, const bool to_chroma) {
  return 2 * from_chroma + to_chroma;
}

// The table's index, which the kernel takes as an argument.
typedef struct {
  int line_size, strip_width;  // In samples and in output pixels
  GridFilter filters[kGridFilters];
} FilterIndex;

#endif
