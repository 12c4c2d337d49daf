#pragma once

#include <exception>
#include <memory>
#include <string>

#include "solver/mpi/launch.hpp"
#include "solver/mpi/message.hpp"
#include "solver/run/executor.hpp"

namespace fdtd {

/// All the ranks, as one of them sees them: the only code that calls MPI. Only the main thread may use it.
/// On rank 0, a call that waits throws the error that another rank has reported meanwhile.
class Communicator {
 public:
  virtual ~Communicator() = default;

  /// This rank's share, with its neighbours, and its part of the node.
  virtual RankResources resources() = 0;
  virtual int rank_on_node() const = 0;
  /// The totals of this rank's exchanges with its neighbours.
  virtual HaloCost halo_cost() const = 0;

  virtual void send(int rank, const Message& message) = 0;
  virtual Message receive(int rank) = 0;

  /// Tells rank 0 why this rank cannot go on, and waits for it to end the run.
  [[noreturn]] virtual void report_failure(const std::string& cause, bool is_bad_input) = 0;
  /// Ends all ranks at once, whatever they are waiting for.
  [[noreturn]] virtual void abort(int status) = 0;
  /// The last call of every rank in a run that ends in good order.
  virtual void leave() = 0;

  /// What put the ranks out of step, if anything did. From then on only `abort` can end them.
  std::exception_ptr breakdown;
};

/// Starts MPI. Throws InputError if the build has none, or if the launcher belongs to another MPI.
std::unique_ptr<Communicator> start_mpi(const MpiLaunch& launch);

/// Such as "Open MPI v4.1.4"; empty in a build without MPI. Does not start it.
std::string mpi_version();

}  // namespace fdtd
