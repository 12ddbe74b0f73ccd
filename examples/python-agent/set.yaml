version: 1
description: An agent in plain Python. Its case was recorded on a scripted model.
command: [python3, agent.py]
