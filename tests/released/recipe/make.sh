#!/usr/bin/env bash
# bash make.sh CHECKOUT: makes the runs with a release's own code, in the present folder.
set -eu
recipe=$(dirname "$(realpath "$0")")
export PYTHONPATH=$1:$recipe/.. XDG_CACHE_HOME=$PWD/cache XDG_CONFIG_HOME=$PWD/settings PYTHONDONTWRITEBYTECODE=1
lqcd=(python "$1/run.py")
start() { "${lqcd[@]}" --plan "$recipe/$1.yaml" --ensemble tiny.yaml --non-interactive --run-dir "${@:2}"; }
cp "$recipe/tiny.yaml" .
python -c "import fields; fields.write_fields('.', range(1, 7))"

start finished finished --configs 1:6

start partial partial --configs 1:2 --test
python -m core_architecture.cpu partial/job/main.py 1
python -m core_architecture.cpu partial/job/main.py 2 --max-sources 1

start custom custom --stop-after plan
mkdir custom/job
sed -n '/^```py$/,/^```$/{/```/!p}' "$1/docs/executor.md" > custom/job/custom.py
"${lqcd[@]}" resume custom --non-interactive --set workflow.analyze=false --set workflow.sandbox.allow_unsandboxed=true

start partial slurm --configs 1:2 --cluster nvidia --set cluster.python=python3 --test

tar --create --xz --owner=0 --group=0 --exclude=__pycache__ --file runs.tar.xz finished partial custom slurm
