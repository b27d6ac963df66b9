// SPDX-License-Identifier: LGPL-2.1-or-later
// The two ways to blend along a separable filter's lines, as the composer sees them.
#pragma once

#include <memory>

#include "clcore/compose/body.hpp"
#include "clcore/operations/separable/composer.hpp"

namespace clcore::separable {

class Columns {
 public:
  virtual ~Columns() = default;

  // A variable with the block's samples of one component in its row `row`, on the output grid of that filter.
  virtual std::string blended(Body &block, int filter, int component, int row) = 0;
  // Generates the fill_lines() that prepares just what `block` has turned out to need.
  virtual void finish(const Body &block) = 0;
};

// Each defines its constants, and fills in `composed` but for its program. A GPU gathers, and a CPU takes tiles.
std::unique_ptr<Columns> gathered_columns(Source &source, const Recipe &recipe, Composed &composed);
std::unique_ptr<Columns> tiled_columns(Source &source, const Recipe &recipe, Composed &composed);

// The subsampling of the two grids that a filter joins, along the input's axes.
inline Subsampling input_subsampling(const Recipe &recipe, int filter) {
  return is_from_chroma(filter) ? recipe.in->chroma : Subsampling{};
}
inline Subsampling output_subsampling(const Recipe &recipe, int filter) {
  return is_to_chroma(filter) ? recipe.filtered_chroma() : Subsampling{};
}

// Whether rows are blended as they lie in their planes, with no need to take the components apart first.
bool reads_whole_planes(const Source &source, const Recipe &recipe);
// Whether a lane then reads two samples. See kernels/separable/lines.cl.
bool reads_pairs(const Source &source, const Recipe &recipe);

}  // namespace clcore::separable
