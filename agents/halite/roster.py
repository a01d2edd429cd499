"""Every Halite agent by name. The first is the default."""

from bottune.agents.halite.cnn.policy import CNN
from bottune.agents.halite.planner.policy import BULLY, PLANNER
from bottune.agents.halite.sparring import GREEDY, IDLE, RAMMER

AGENTS = {agent.name: agent for agent in (CNN, PLANNER, GREEDY, RAMMER, BULLY, IDLE)}
