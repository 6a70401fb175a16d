#include "pilotwalk/samplers/engine/workers.hpp"

#ifdef __linux__
#include <sched.h>
#endif

#include <algorithm>
#include <chrono>
#include <utility>

namespace pilotwalk {

namespace {

/// Waking a thread takes tens of microseconds, so one stays awake this long in case it is needed.
constexpr std::chrono::microseconds vigil{300};

template <class Condition>
void await(std::unique_lock<std::mutex>& lock, std::condition_variable& signal,
           const Condition& met) {
  if (met()) return;
  lock.unlock();
  const auto end = std::chrono::steady_clock::now() + vigil;
  while (!(met() && lock.try_lock()) && std::chrono::steady_clock::now() < end)
    std::this_thread::yield();
  if (!lock.owns_lock()) lock.lock();
  signal.wait(lock, met);
}

}  // namespace

std::size_t available_threads() {
#ifdef __linux__
  // A scheduler such as Slurm grants fewer cores than the machine has.
  cpu_set_t granted;
  if (sched_getaffinity(0, sizeof granted, &granted) == 0) return CPU_COUNT(&granted);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

Workers::~Workers() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  work_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Workers::run(std::size_t tasks, const Task& task) {
  if (count_ == 1 || tasks == 1) {
    for (std::size_t i = 0; i < tasks; ++i) task(i, 0);
    return;
  }
  while (threads_.size() + 1 < std::min(count_, tasks)) {
    threads_.emplace_back(&Workers::serve, this, threads_.size() + 1);
  }
  std::unique_lock lock(mutex_);
  task_ = &task;
  next_ = 0;
  end_ = tasks;
  work_.notify_all();
  drain(lock, 0);
  await(lock, idle_, [&] { return busy_ == 0; });
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Workers::serve(std::size_t worker) {
  std::unique_lock lock(mutex_);
  while (!closing_) {
    drain(lock, worker);
    if (busy_ == 0) idle_.notify_one();
    await(lock, work_, [&] { return closing_ || next_ < end_; });
  }
}

void Workers::drain(std::unique_lock<std::mutex>& lock, std::size_t worker) {
  while (next_ < end_) {
    const std::size_t index = next_++;
    ++busy_;
    lock.unlock();
    std::exception_ptr failure;
    try {
      (*task_)(index, worker);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    --busy_;
    if (failure && !failure_) {
      failure_ = failure;
      next_ = end_.load();
    }
  }
}

}  // namespace pilotwalk
