version: 1
description: An agent on the Vercel AI SDK. Its case was recorded on a scripted model.
command: [node, agent.mjs]
