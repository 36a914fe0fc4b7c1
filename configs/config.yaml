# The shipped settings. ~/.config/lqcd-master/config.yaml overrides them key by key, and --set overrides both.
version: 1

workflow:
  ensemble: demo                    # a preset's name or a file
  cluster: local                    # a name under `clusters:` or a file
  planner: auto                     # auto | builtin | llm
  executor: auto                    # auto | llm
  executor_static_check_rounds: 3   # rewrites of a model's code before giving up
  sandbox: {seconds: 900, memory_gb: 16, allow_unsandboxed: false}
  max_gpu_hours: 100                # the most that --non-interactive may approve
  runs_dir: runs                    # holds each run that has no --run-dir
  analyze: true                     # at the end of a finished run

llm:                                # the endpoint and the keys come from .env; see docs/models.md
  models: {}                        # such as {planner: ..., critic: ..., executor: ...}; else OPENAI_MODEL
  profile: default                  # of the prompts; `brief` suits small local models
  response_format: json_object      # or json_schema, or text
  planner_rounds: 3                 # critiques of one plan
  tool_rounds: 6                    # on the way to one answer; 0 for a server that can't call tools
  retries: 3                        # after an unusable reply, and after a passing fault of the server
  parameters: {}                    # further fields of each call, such as {reasoning_effort: none}
  max_reply_tokens: null            # null leaves the cap to the server, which knows its context
  max_total_tokens: 500000
  max_call_seconds: 600
  max_total_seconds: 1800
  replay: null                      # a transcript, or its run folder, that answers in place of the endpoint

# docs/clusters.md lists every key. The last three are examples: partitions, modules and paths are your site's.
clusters:
  local:
    scheduler: local
    engine: cpu
    max_local_minutes: 30
    max_local_memory_gb: 8

  nvidia:
    scheduler: slurm
    engine: pyquda
    partition: gpu
    time: "02:00:00"
    nodes: 1
    ranks_per_node: 4
    threads: 8
    gpu_request: gres
    gpu_memory_gb: 80
    modules: [cuda, openmpi]
    environment: {QUDA_PATH: ~/quda/build}
    python: python3
    mpi: pmix
    test: {time: "00:30:00"}

  amd:
    scheduler: slurm
    engine: pyquda
    partition: gpu
    time: "02:00:00"
    nodes: 1
    ranks_per_node: 8
    threads: 6
    gpu_request: gpus-per-node
    gpu_memory_gb: 64
    modules: [rocm, openmpi]
    environment: {QUDA_PATH: ~/quda/build}
    python: python3
    launcher: mpirun
    test: {time: "00:30:00"}

  cpu:
    scheduler: slurm
    engine: cpu
    partition: cpu
    time: "12:00:00"
    nodes: 1
    ranks_per_node: 8
    threads: 4
    memory_gb: 240
    mpi: pmi2
    test: {time: "04:00:00"}
