// cuda/blocked on a small 3D grid: each block keeps the fields of one subdomain in shared memory for a whole batch of
// steps. Before each half of a step, blocks trade the samples on their faces through the L2 cache. The state of poles
// and of the CPML stays in place, in the caches.

#include "solver/cuda/blocked/features_3d.cuh"
#include "solver/cuda/blocked/launch.cuh"
#include "solver/cuda/blocked/mailbox.cuh"
#include "solver/cuda/blocked/schedule_3d.cuh"

namespace fdtd {
namespace {

/// A `Partition` in the GPU's memory.
template <class Real>
struct Subdomains {
  const Subdomain* parts = nullptr;
  const Send* sends = nullptr;
  const SamplePlaces* receipts = nullptr;
  const Feature* features = nullptr;
  Mailbox3d<Real>* mailboxes = nullptr;  // two for each receipt, which steps use in turn
  unsigned receipt_count = 0;
  unsigned first_stamp = 1;
  LayerFaces faces;
};

/// A pack of a subdomain. The components that half H updates are in registers, and the others in shared memory.
template <class Real, Half H>
struct ResidentSite {
  using Value = GpuPack<Real>;
  const Pass<Real>& pass;
  const Subdomain& part;
  const Real* memory;
  Index3 local;
  int place;
  const Real* entry;
  Value updated[3];

  __device__ Value field(Component c) const {
    return half_of(c) == H ? updated[axis_of(c)] : Value::load(memory + index_of(c) * part.samples() + place);
  }
  __device__ void set(Component c, const Value& value) { updated[axis_of(c)] = value; }
  __device__ Value aspect(Component c) const { return Value::all(pass.aspects[index_of(c)]); }
  __device__ Value gain(Component c) const {
    if (pass.has_uniform_gain(c)) return Value::all(pass.uniform_gains[index_of(c)]);
    return Value::load_constant(entry + gain_slot(Model::maxwell3d, c) * brick_length);
  }

  __device__ Value neighbour(Component c, int axis, int direction) const {
    const Index3 size = part.box.shape();
    const int step = axis == 0 && direction > 0 ? Value::width : direction;
    const int stride = axis == 0 ? 1 : axis == 1 ? size.x : size.x * size.y;
    const bool is_beyond = direction > 0 ? local[axis] + step == size[axis] : local[axis] == 0;
    const int next = is_beyond ? part.halo_place(c, axis, local) : index_of(c) * part.samples() + place + step * stride;
    return axis == 0 ? field(c).shifted(direction, memory[next]) : Value::load(memory + next);
  }
};

template <class Real, Half H>
struct StretchedResidentSite : ResidentSite<Real, H> {
  using Value = GpuPack<Real>;

  __device__ Value stretch(Component /*c*/, int axis) const {
    const Real* factor = this->pass.stretch[index_of(H)][axis] + this->part.box.lo[axis] + this->local[axis];
    return axis == 0 ? Value::load_constant(factor) : Value::all(__ldg(factor));
  }
};

/// The places that a source or a tap spans in its subdomain, and the steps at which it acts.
struct FeatureSpan {
  int first = 0;
  int end = 0;
  unsigned every = 1;
};

template <class Real, int Threads, bool IsStretched>
class ResidentBlock {
  using Value = GpuPack<Real>;
  static constexpr Model model = Model::maxwell3d;

 public:
  __device__ ResidentBlock(const Pass<Real>& pass, const Subdomains<Real>& all, const Subdomain& part, Real* memory)
      : pass_(pass), all_(all), part_(part), memory_(memory) {}

  __device__ __forceinline__ void run() {
    for (int k = static_cast<int>(threadIdx.x); k < part_.size; k += Threads) memory_[k] = 0;
    __syncthreads();
    for_each_stored([](Real* shared, const Real* global) { Value::load(global).store(shared); });
    poll_.prepare(all_.features, part_.features, [&](const Feature& feature) { return span_of(feature); });

#pragma unroll 1
    for (int level = 0; level < pass_.steps; ++level) {
      half_step<Half::first>(level);
      half_step<Half::second>(level);
    }
    for_each_stored([](const Real* shared, Real* global) { Value::load(shared).store(global); });
  }

 private:
  // Places are small enough for these quotients to be exact.
  __device__ Index3 local_of(int place) const {
    const Index3 size = part_.box.shape();
    const auto row = static_cast<int>((static_cast<float>(place) + 0.5F) * per_row_);
    const auto plane = static_cast<int>((static_cast<float>(row) + 0.5F) * per_plane_);
    return {place - row * size.x, row - plane * size.y, plane};
  }

  template <class Copy>
  __device__ __forceinline__ void for_each_stored(const Copy& copy) const {
    for (int place = static_cast<int>(threadIdx.x) * Value::width; place < part_.samples();
         place += Threads * Value::width) {
      Real* first = pass_.state + pass_.fields.offset(part_.box.lo + local_of(place));
      FDTD_UNROLL
      for (int slot = 0; slot < 6; ++slot)
        copy(memory_ + slot * part_.samples() + place, first + slot * pass_.fields.next);
    }
  }

  __device__ FeatureSpan span_of(const Feature& feature) const {
    const Box met = intersection(feature.box, part_.box);
    const auto place = [&](Index3 at) { return part_.place(Component::ex, at - part_.box.lo); };
    return {place(met.lo), place(met.hi - Index3{1, 1, 1}) + 1, static_cast<unsigned>(feature.every)};
  }

  template <Half H>
  __device__ __forceinline__ void half_step(int level) {
    trade_faces<H>(all_.first_stamp + level);
    const int first = (static_cast<int>(threadIdx.x) - lane_index()) * Value::width;
#pragma unroll 1
    for (int of_warp = first; of_warp < part_.samples(); of_warp += Threads * Value::width)
      update_packs<H>(level, of_warp);
  }

  // A thread's first few messages are looked up before the barrier, which hides the wait for them.
  template <Half H>
  __device__ __forceinline__ void trade_faces(unsigned stamp) const {
    constexpr int ahead = 2;
    const int first_send = part_.first_send[index_of(H)] + static_cast<int>(threadIdx.x);
    const int first_receipt = part_.first_receive[index_of(H)] + static_cast<int>(threadIdx.x);
    const int end_send = part_.end_send[index_of(H)];
    const int end_receipt = part_.end_receive[index_of(H)];
    Send sends[ahead];
    SamplePlaces receipts[ahead];
    FDTD_UNROLL
    for (int k = 0; k < ahead; ++k) {
      if (first_send + k * Threads < end_send) sends[k] = all_.sends[first_send + k * Threads];
      if (first_receipt + k * Threads < end_receipt) receipts[k] = all_.receipts[first_receipt + k * Threads];
    }
    const auto mailbox = [&](int receipt) { return all_.mailboxes + (stamp % 2 * all_.receipt_count + receipt); };
    const auto send = [&](Send message) {
      const auto value = [&](int which) {
        return message.is_negated ? -memory_[message.from.of[which]] : memory_[message.from.of[which]];
      };
      mailbox(message.receipt)->post(value(0), value(1), stamp);
    };
    const auto receive = [&](int receipt, SamplePlaces to) {
      mailbox(receipt)->collect(memory_[to.of[0]], memory_[to.of[1]], stamp);
    };

    __syncthreads();
    FDTD_UNROLL
    for (int k = 0; k < ahead; ++k) {
      if (first_send + k * Threads < end_send) send(sends[k]);
    }
    for (int k = first_send + ahead * Threads; k < end_send; k += Threads) send(all_.sends[k]);
    FDTD_UNROLL
    for (int k = 0; k < ahead; ++k) {
      if (first_receipt + k * Threads < end_receipt) receive(first_receipt + k * Threads, receipts[k]);
    }
    for (int k = first_receipt + ahead * Threads; k < end_receipt; k += Threads) receive(k, all_.receipts[k]);
    __syncthreads();
  }

  // One pack for each lane, from the place `of_warp`. A lane past the end only votes.
  template <Half H>
  __device__ __forceinline__ void update_packs(int level, int of_warp) {
    const int place = of_warp + lane_index() * Value::width;
    const bool exists = place < part_.samples();
    const Index3 local = local_of(place);
    const Index3 at = part_.box.lo + local;
    std::conditional_t<IsStretched, StretchedResidentSite<Real, H>, ResidentSite<Real, H>> site{
        ResidentSite<Real, H>{pass_, part_, memory_, local, place}};
    const auto own = [&](Component c) { return memory_ + index_of(c) * part_.samples() + place; };

    if (exists) {
      const std::int64_t offset = pass_.fields.offset(at);
      const bool has_entry = H == Half::second || pass_.media.format.mu_varies();
      const Brick brick = has_entry ? pass_.media.brick_at(offset) : Brick{};
      site.entry = pass_.media.entry_of(brick, offset);
      for_each_component<model, H>([&](auto c) { site.set(c, Value::load(own(c))); });
      if constexpr (H == Half::second) {
        if (brick.is_lossy()) relax_in_place<model>(site, pass_, brick, offset);
      }
      update<model, H>(site);
      absorb_at<H>(at, site);
    }

    const auto matches = [&](const FeatureSpan& span) {
      return span.first < of_warp + warp_size * Value::width && span.end > of_warp &&
             pass_.samples_at(span.every, level);
    };
    poll_.template for_each<H>(
        all_.features, part_.features, [&](const Feature& feature) { return span_of(feature); }, matches,
        [&](const Feature& feature) {
          if (exists) act_on_pack<H>(pass_, feature, level, at, true, site);
        });
    if (exists) for_each_component<model, H>([&](auto c) { site.field(c).store(own(c)); });
  }

  template <Half H, class Site>
  __device__ __forceinline__ void absorb_at(Index3 at, Site& site) const {
    const LayerFaces& faces = all_.faces;
    const unsigned met =
        faces_at<Value>(faces, H, 0, at) | faces_at<Value>(faces, H, 1, at) | faces_at<Value>(faces, H, 2, at);
    if (met == 0) return;
    const auto profile_of = [&](int axis, int index) {
      return [&, axis, index](int k) {
        const Real* value = pass_.tables + faces.table_offset(index, k, at[axis]);
        return axis == 0 ? Value::load_constant(value) : Value::all(__ldg(value));
      };
    };
    for_each_face<H>(met & ~faces.absorbers, [&](auto axis, int index) {
      const ArraysAt<Real> state = arrays_at(pass_.state, faces.of[index].state, at);
      Value psi[] = {Value::load(state[0]), Value::load(state[1])};
      act_in_face<Effect::absorb, H, decltype(axis)::value>(site, profile_of(axis, index), psi);
      psi[0].store(state[0]);
      psi[1].store(state[1]);
    });
    if (faces.absorbers == 0) return;
    for_each_face<H>(met & faces.absorbers, [&](auto axis, int index) {
      Value unused[2];
      act_in_face<Effect::damp, H, decltype(axis)::value>(site, profile_of(axis, index), unused);
    });
  }

  const Pass<Real>& pass_;
  const Subdomains<Real>& all_;
  const Subdomain& part_;
  Real* memory_;
  float per_row_ = 1 / static_cast<float>(part_.box.shape().x);
  float per_plane_ = 1 / static_cast<float>(part_.box.shape().y);
  FeaturePoll<FeatureSpan> poll_;
};

template <class Real, int Threads, bool IsStretched>
__global__ __launch_bounds__(Threads, 1) void advance_subdomains(const __grid_constant__ Pass<Real> pass,
                                                                 const __grid_constant__ Subdomains<Real> all) {
  extern __shared__ __align__(pack_bytes) std::byte resident_memory[];
  __shared__ __align__(alignof(Subdomain)) std::byte part[sizeof(Subdomain)];
  copy_to_shared(all.parts[blockIdx.x], part);
  __syncthreads();
  ResidentBlock<Real, Threads, IsStretched>(pass, all, *reinterpret_cast<const Subdomain*>(part),
                                            reinterpret_cast<Real*>(resident_memory))
      .run();
}

template <class Real>
class ResidentSchedule final : public Schedule<Real> {
 public:
  ResidentSchedule(Gpu& gpu, const Plan& plan, const Partition& partition)
      : depth_(std::min(plan.batch_steps, longest_pass)),
        blocks_(static_cast<int>(partition.subdomains.size())),
        all_{.parts = gpu.share(partition.subdomains.data(), blocks_),
             .sends = gpu.share(partition.sends.data(), std::ssize(partition.sends)),
             .receipts = gpu.share(partition.receipts.data(), std::ssize(partition.receipts)),
             .features = gpu.share(partition.features.data(), std::ssize(partition.features)),
             .mailboxes = gpu.allocate<Mailbox3d<Real>>(2 * std::ssize(partition.receipts)),
             .receipt_count = static_cast<unsigned>(partition.receipts.size()),
             .faces = find_faces(plan)},
        launcher_(
            gpu,
            plan.is_stretched() ? advance_subdomains<Real, threads, true> : advance_subdomains<Real, threads, false>,
            threads, partition.most_samples * std::int64_t{sizeof(Real)}) {}

  int depth() const override { return depth_; }
  int ghost_depth() const override { return 1; }
  bool updates_in_place() const override { return true; }

  void run(const Pass<Real>& pass) override {
    launcher_.launch_together(blocks_, pass, all_);
    all_.first_stamp += pass.steps;
  }

 private:
  static constexpr int threads = 768;
  static constexpr int longest_pass = 512;

  int depth_;
  int blocks_;
  Subdomains<Real> all_;
  PassLauncher<Pass<Real>, Subdomains<Real>> launcher_;
};

}  // namespace

template <class Real>
std::unique_ptr<Schedule<Real>> make_resident_3d(Gpu& gpu, const Plan& plan, const Partition& partition) {
  return std::make_unique<ResidentSchedule<Real>>(gpu, plan, partition);
}

template std::unique_ptr<Schedule<float>> make_resident_3d(Gpu&, const Plan&, const Partition&);
template std::unique_ptr<Schedule<double>> make_resident_3d(Gpu&, const Plan&, const Partition&);

}  // namespace fdtd
