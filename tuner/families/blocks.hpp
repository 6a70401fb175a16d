#pragma once

#include "pilotwalk/samplers/kernels/blocks.hpp"
#include "pilotwalk/tuner/families/family.hpp"
#include "pilotwalk/tuner/families/partition.hpp"

namespace pilotwalk {

/// A blocked scheme: each block holds its own race, and the winners enter the main one as one line.
Family blocks_family();

/// The outcome of one block's race.
struct TunedBlock {
  BlockKernel kernel;
  Finisher winner;
  std::vector<CandidateScore> table;
};

/// Races a block's candidates within one of `shares` equal parts of the budget. Nothing if none of
/// them applies.
std::optional<TunedBlock> tune_block(const Part& part, const Setting& setting, std::size_t shares);

}  // namespace pilotwalk
