#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace pilotwalk {

/// Handing work to a thread costs about a tenth of this, so less stays on one.
inline constexpr double thread_worth_seconds = 4e-5;
/// What a count of floating-point operations is worth.
inline constexpr double seconds_per_operation = 1e-10;

/// The cores that this process may use.
std::size_t available_threads();

/// Threads that start when first needed and end with the object, so none outlives a call of the
/// library and a caller may fork freely between calls.
class Workers {
 public:
  /// Called with a task's index and that of the worker that runs it. The caller is worker 0.
  using Task = std::function<void(std::size_t task, std::size_t worker)>;

  explicit Workers(std::size_t count) : count_(count) {}
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  std::size_t size() const { return count_; }
  /// Hands tasks out as workers fall idle, waits for all, and rethrows the first exception.
  void run(std::size_t tasks, const Task& task);

 private:
  void serve(std::size_t worker);
  void drain(std::unique_lock<std::mutex>& lock, std::size_t worker);

  std::size_t count_;
  std::mutex mutex_;
  std::condition_variable work_;
  std::condition_variable idle_;
  const Task* task_ = nullptr;
  /// Changed under the mutex, and atomic so that a waiting thread may watch them without it.
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> end_ = 0;
  std::atomic<std::size_t> busy_ = 0;
  std::atomic<bool> closing_ = false;
  std::exception_ptr failure_;
  std::vector<std::thread> threads_;
};

}  // namespace pilotwalk
