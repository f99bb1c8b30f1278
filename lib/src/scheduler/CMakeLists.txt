target_sources(sward_core PRIVATE
    chunk_table.cpp
    plan.cpp
    planner.cpp
    queries.cpp
    reporter.cpp
    residency.cpp
    scheduler.cpp
    settle.cpp
    status.cpp
    system.cpp
    terrain.cpp
    tick.cpp
    transitions.cpp

    budget/budget.cpp

    cells/cells.cpp
    cells/finder.cpp
    cells/page.cpp
    cells/ranking.cpp
    cells/tiers.cpp
    cells/view_index.cpp
    cells/views.cpp
    cells/walk.cpp
    cells/wanted_cell.cpp

    edits/edit.cpp
    edits/edits.cpp
    edits/handovers.cpp
    edits/refresh.cpp

    work/build_queue.cpp
    work/builder.cpp
    work/executor.cpp
    work/garbage_queue.cpp
    work/jobs.cpp
    work/ledger.cpp
    work/presenter.cpp
    work/workers.cpp
)
