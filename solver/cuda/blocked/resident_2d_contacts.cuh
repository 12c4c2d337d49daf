#pragma once

#include <climits>

#include <cuda_pipeline.h>

#include "solver/cuda/blocked/resident_2d_site.cuh"
#include "solver/cuda/blocked/streaming.cuh"

namespace fdtd {

/// The sources and taps at one thread of a resident 2D tile. No step waits for global memory: a source's values are
/// sent for a step ahead, and between their sampled steps all the taps cost one comparison.
template <Model M, class Real, int Rows>
class ResidentContacts {
  using Value = GpuPack<Real>;
  using Site = Resident2dSite<M, Real, Rows>;
  static constexpr int taps = 2;  // the group that follows the sources of both halves

 public:
  __device__ ResidentContacts(const Pass<Real>& pass, const ResidentGrid<Real>& grid, const ResidentTile& tile,
                              const ResidentThread& thread, Value* shared)
      : pass_(pass),
        shared_(shared),
        first_(reinterpret_cast<Contact*>(shared + tile.local_contacts) + thread.contacts[0]) {
    FDTD_UNROLL
    for (int group = 0; group <= taps; ++group) ends_[group] = thread.contacts[group + 1] - thread.contacts[0];
    for (int k = 0; k < ends_[taps]; ++k) {
      Contact contact = grid.contacts[tile.first_contact + thread.contacts[0] + k];
      // The buffers begin after the last sampled step before the batch.
      const int before = static_cast<int>(pass.batch_start % contact.every) + pass.done;
      contact.offset += std::int64_t{before / contact.every} * contact.next;
      contact.due = contact.every - 1 - before % contact.every;
      first_[k] = contact;
      if (k < ends_[1]) {
        send_for(contact, 0);
      } else {
        next_due_ = min(next_due_, contact.due);
      }
    }
    __pipeline_commit();
  }

  __device__ bool has_sources() const { return ends_[1] > 0; }

  /// Each call is one stage of the thread's pipeline of copies.
  template <Half H>
  __device__ __forceinline__ void drive(Site site, int step) const {
    __pipeline_wait_prior(1);
#pragma unroll 1
    for (int k = H == Half::first ? 0 : ends_[0]; k < ends_[index_of(H)]; ++k) {
      const Contact contact = first_[k];
      for_each_component<M, H>([&](auto c) {
        FDTD_UNROLL
        for (site.row = 0; site.row < Rows; ++site.row) {
          const Inbox inbox{shared_ + contact.inbox + site.row};
          if (contact.meets(slot_of(M, c), site.row)) fdtd::drive(site, c, inbox);
        }
      });
      if (step + 1 < pass_.steps) send_for(contact, step + 1);
    }
    __pipeline_commit();
  }

  /// Comes at the end of a step, since its second half leaves H as it is.
  __device__ __forceinline__ void record(const Value (&fields)[3][Rows], int step) {
    if (step != next_due_) return;
    next_due_ = INT_MAX;
#pragma unroll 1
    for (int k = ends_[1]; k < ends_[taps]; ++k) {
      Contact tap = first_[k];
      if (tap.due == step) {
        write(tap, fields);
        first_[k].offset = tap.offset + tap.next;
        first_[k].due = tap.due += min(tap.every, pass_.steps);
      }
      next_due_ = min(next_due_, tap.due);
    }
  }

 private:
  struct Inbox {
    const Value* value;

    __device__ Value table(int /*k*/) const { return *value; }
  };

  __device__ __forceinline__ void send_for(const Contact& source, int step) const {
    const Real* values = pass_.drives + source.offset + std::int64_t{step} * source.next;
    FDTD_UNROLL
    for (int row = 0; row < Rows; ++row) {
      if (!source.meets_row(row)) continue;
      __pipeline_memcpy_async(shared_ + source.inbox + row, values + row * source.row_pitch, sizeof(Value));
    }
  }

  __device__ __forceinline__ void write(const Contact& tap, const Value (&fields)[3][Rows]) const {
    FDTD_UNROLL
    for (int slot = 0; slot < 3; ++slot) {
      FDTD_UNROLL
      for (int row = 0; row < Rows; ++row) {
        if (tap.meets(slot, row)) stream_out(fields[slot][row], pass_.records + tap.offset + row * tap.row_pitch);
      }
    }
  }

  const Pass<Real>& pass_;
  Value* shared_;
  Contact* first_;
  int ends_[taps + 1];  // of each group
  int next_due_ = INT_MAX;
};

}  // namespace fdtd
