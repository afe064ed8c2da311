"""Models answer two questions: was an attempt caught, and does a possession succeed?

A task holds what is particular to its question, so that lists, exports and Review need not ask which sport they show.
What a task needs for learning is in `models.tasks`.
"""

from pipeline.store.runs import Sport
from pipeline.tasks.catches import CatchTask
from pipeline.tasks.possessions import PossessionTask
from pipeline.tasks.task import Task

CATCHES = CatchTask()
POSSESSIONS = PossessionTask()
TASKS: dict[Sport, Task] = {task.sport: task for task in (CATCHES, POSSESSIONS)}
