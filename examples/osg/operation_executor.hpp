#pragma once

#include <utility>
#include <vector>

#include <osg/OperationThread>
#include <sward/executor.hpp>

namespace example {

/// Runs Sward's tasks on OSG's operation threads.
class OperationExecutor final : public sward::Executor {
public:
    explicit OperationExecutor(int threads) {
        for (int i = 0; i < threads; ++i) {
            threads_.emplace_back(new osg::OperationThread);
            threads_.back()->setOperationQueue(queue_);
            threads_.back()->startThread();
        }
    }

    void run(sward::Task task) override { queue_->add(new TaskOperation(std::move(task))); }

private:
    struct TaskOperation final : osg::Operation {
        explicit TaskOperation(sward::Task work) : osg::Operation("grass", false), task(std::move(work)) {}
        void operator()(osg::Object*) override { task(); }
        sward::Task task;
    };

    osg::ref_ptr<osg::OperationQueue> queue_ = new osg::OperationQueue;
    std::vector<osg::ref_ptr<osg::OperationThread>> threads_;  // each one's destructor stops and joins it
};

}  // namespace example
