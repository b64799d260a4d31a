#!/bin/bash -l
# Submit this with sbatch. The -l above makes `module` work.
#SBATCH --job-name=mishap
#SBATCH --output=job-%j.log
#SBATCH --time=00:30:00
#SBATCH --account=physics
#SBATCH --partition=cpu
#SBATCH --reservation=workshop
#SBATCH --qos=normal
#SBATCH --nodes=1

# Stop at the first failure. However the job ends, copy its results back and note its exit code.
set -e
job="$SLURM_SUBMIT_DIR/job-$SLURM_JOB_ID"
finish() {
    status=$?
    if [ -n "$scratch" ]; then
        find "$scratch/work" -maxdepth 1 -type l -delete
        cp -rT "$scratch/work" "$job" && rm -rf "$scratch" || status=2
    fi
    echo "$status" > "$job.exit"
    exit "$status"
}
scratch=
trap finish EXIT
trap 'exit 143' TERM

# The software.
module purge

# This job has no GPU, even if its node does.
export CUDA_VISIBLE_DEVICES=

# Work on the node's own disk, which is faster than the shared one.
if [ -d "/tmp" ]; then export TMPDIR="/tmp"; fi
scratch=$(mktemp -d)
mkdir "$scratch/work"
cd "$scratch/work"

# Link your files in, so that relative paths still find them.
find /tmp/course/files -mindepth 1 -maxdepth 1 -exec ln -s -t . {} +

# The work itself.
srun sh -c 'exit 3'
