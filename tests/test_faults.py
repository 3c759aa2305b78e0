"""Each fault is caused for real, and the same command must then give what an unbroken run gives."""

import multiprocessing
import operator
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import forkserver

import psutil
import pytest
from support import QUICK, book, client, finish, start, stichos, summary, table, wait_for, write_study

from stichos import cache, run_study
from stichos.models.delta import DeltaModel
from stichos.parallel import Compute, in_a_worker, prepare_workers, run_tasks

# Slow enough to be caught midway, and light enough to start quickly.
SLOW = ["model=imposters", "model.iterations=1500", "seeds=8", "compute.workers=2"]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    command = ["train", *write_study(folder / "study"), *SLOW, "out=o"]
    stichos(*command, "tracking.enabled=false", cwd=folder)
    return command, table(folder / "o")


def seeds_saved(folder):
    return list(folder.glob("seeds/*/seed-*.npz"))


def statuses(folder):
    tracker, experiments = client(folder)
    return sorted(run.info.status for run in tracker.search_runs(experiments, "tags.kind = 'train'"))


def start_interruptible(*command, **options):
    """A test runner in the background ignores Ctrl-C, and its children would too."""
    return start(
        *command, **options, start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(("fault", "status"), [("ctrl-c", "KILLED"), ("kill -9", "KILLED"), ("dead worker", "FAILED")])
def test_a_stopped_study_resumes(unbroken, tmp_path, fault, status):
    command, expected = unbroken
    options = {"cwd": tmp_path, "env": {"STICHOS_CACHE": str(tmp_path / "cache")}}
    process = start_interruptible(*command, **options)
    wait_for(lambda: seeds_saved(tmp_path / "cache"))
    children = process.children(recursive=True)
    if fault == "ctrl-c":
        os.killpg(process.pid, signal.SIGINT)
    else:
        (process if fault == "kill -9" else next(c for c in children if c.ppid() != process.pid)).kill()
    output = finish(process, ok=False)
    assert fault == "kill -9" or "goes on from its finished seeds" in output
    wait_for(lambda: all(map(is_gone, children)), 20)
    assert 0 < (saved := len(seeds_saved(tmp_path / "cache"))) < 8
    assert f"Resuming: {saved} of 8" in stichos(*command, **options)
    assert table(tmp_path / "o").equals(expected)
    assert statuses(tmp_path) == sorted(["FINISHED", status])
    assert not seeds_saved(tmp_path / "cache")


def test_a_full_disk(unbroken, tmp_path):
    command, expected = unbroken
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("filling a real disk needs the right to mount a small one")
    try:
        options = {"cwd": disk, "env": {"STICHOS_CACHE": str(tmp_path / "cache")}}
        process = start(*command, **options)
        wait_for(lambda: seeds_saved(tmp_path / "cache"))
        with pytest.raises(OSError, match="No space"):
            (disk / "filler").write_bytes(bytes(2**25))
        assert "same command again" in finish(process, ok=False)
        assert not (disk / "o/summary.json").exists()
        subprocess.run(["mount", "-o", "remount,size=300m", disk], check=True)
        assert f"Resuming: {len(seeds_saved(tmp_path / 'cache'))} of 8" in stichos(*command, **options)
        assert table(disk / "o").equals(expected)
        assert "RUNNING" not in statuses(disk)
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_eight_commands_at_once_on_a_new_store(tmp_path):
    command = ["train", *write_study(tmp_path / "study", 600), *QUICK, "model=delta", "seeds=2"]
    env = {"STICHOS_CACHE": str(tmp_path / "cache")}
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: stichos(*command, f"seed={number % 6}", cwd=tmp_path, env=env), range(8)))
    assert statuses(tmp_path) == ["FINISHED"] * 8
    assert {summary(out)["model_uri"] for out in (tmp_path / "outputs").iterdir()} == {
        f"models:/study/{n}" for n in range(1, 9)
    }


def test_ctrl_c_while_the_workers_start(unbroken, tmp_path):
    process = start_interruptible(*unbroken[0], cwd=tmp_path)
    wait_for(lambda: any("forkserver" in " ".join(child.cmdline()) for child in process.children()))
    os.killpg(process.pid, signal.SIGINT)
    assert "Stopped." in finish(process, ok=False)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_between_a_workers_launch_and_its_first_message_waits(number, monkeypatch, capfd):
    launch, launched = forkserver.ForkServer.connect_to_new_process, []

    def stop():  # the system gives a signal to any thread that does not block it
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {number})
        signal.raise_signal(number)

    def stopped_launch(*arguments):
        launched.append(launch(*arguments))
        if len(launched) > 1:  # the first only waits for the server
            thread = threading.Thread(target=stop)
            thread.start()
            thread.join()
        return launched[-1]

    monkeypatch.setattr(forkserver.ForkServer, "connect_to_new_process", stopped_launch)
    before = signal.signal(number, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            list(run_tasks(abs, [(1,), (2,)], Compute(workers=2)))
        assert signal.getsignal(number) is signal.default_int_handler
    finally:
        signal.signal(number, before)
    assert len(launched) > 1
    assert not multiprocessing.active_children()
    assert "Traceback" not in "".join(capfd.readouterr())


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_workers_run_neither_the_users_script_nor_his_other_files(tmp_path, platform):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/random.py").write_text("print('shadowed')")
    (tmp_path / "script.py").write_text(
        f"import os, sys\nfrom stichos.parallel import Compute, run_tasks\nprint('once')\nsys.platform = '{platform}'\n"
        "print(*run_tasks(os.getenv, [('OMP_NUM_THREADS',)] * 2, Compute(workers=2)), os.getenv('OMP_NUM_THREADS'))"
    )
    env = os.environ | {"OMP_NUM_THREADS": "7"}
    ran = subprocess.run([sys.executable, tmp_path / "script.py"], cwd=tmp_path / "texts", env=env, capture_output=True)
    assert (ran.stdout + ran.stderr).decode().split() == ["once", "1", "1", "7"]


def test_the_users_own_workers_are_left_as_they_were():
    assert list(run_tasks(os.getenv, [("PYTHONSAFEPATH",)] * 2, Compute(workers=2))) == ["1", "1"]
    with multiprocessing.Pool(1) as pool:
        assert pool.apply(os.getenv, ["PYTHONSAFEPATH"]) == os.getenv("PYTHONSAFEPATH")


def negated(numbers):
    return sorted(run_tasks(operator.neg, [(number,) for number in numbers], Compute(workers=2)))


def test_tasks_run_inside_the_users_own_pool():
    with multiprocessing.Pool(1) as pool:
        assert pool.apply(negated, [[1, 2]]) == [-2, -1]


def test_new_modules_replace_the_workers_server():
    parents = []
    for module in ("colorsys", "graphlib"):
        prepare_workers([module], Compute(workers=2))
        parents.append(psutil.Process(in_a_worker(os.getppid, (), Compute(workers=2))))
    assert [parent.is_running() for parent in parents] == [False, True]


def test_a_pool_that_is_left_with_tasks_in_its_queue_ends_quietly(monkeypatch):
    failures, before = [], set(psutil.Process().children())
    monkeypatch.setattr(threading, "excepthook", failures.append)
    for _ in range(5):
        results = run_tasks(abs, [(number,) for number in range(3000)], Compute(workers=2))
        next(results)
        results.close()
    assert failures == []
    assert not [c for c in set(psutil.Process().children()) - before if "LokyProcess" in " ".join(c.cmdline())]


def test_each_seed_is_in_mlflow_while_the_others_train(tmp_path, monkeypatch):
    logged, fit = [], DeltaModel.fit

    def watched(self, inputs, split):
        tracker, experiments = client(tmp_path)
        logged.append(len(tracker.search_runs(experiments, "tags.kind = 'seed' and attributes.status = 'FINISHED'")))
        return fit(self, inputs, split)

    monkeypatch.setattr(DeltaModel, "fit", watched)
    settings = {"model": "delta", "seeds": 3, "compute__workers": 1, "tracking__dir": tmp_path / "mlruns"}
    run_study([book("Romans", 2000)], [book("John", 2000)], language="greek", track=True, **settings)
    assert logged == [0, 1, 2]


def test_the_very_same_work_is_reused_and_no_other(tmp_path, monkeypatch):
    monkeypatch.setenv("STICHOS_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "discard", list)  # as if each run had been stopped at its end

    def seeds_after(words=600, title="Romans", **settings):
        texts = {title: book("Romans", words)}, [book("John", 600)]
        run_study(*texts, language="greek", model="ngram", seeds=1, **settings)
        return len(seeds_saved(tmp_path))

    assert seeds_after() == 1
    with monkeypatch.context() as patch:
        patch.setattr("stichos.validation.seeds.run_tasks", None)
        assert seeds_after(title="Rom", risk=0.1, embedding__dimension=9, compute__precision="bf16") == 1
    assert seeds_after(questioned=[book("Titus")], model__chunk_length=100) == 1
    assert [seeds_after(words=700), seeds_after(model__c=1)] == [2, 3]
    monkeypatch.setattr("stichos.__version__", "99")
    monkeypatch.setattr(cache, "code_version", cache.code_version.__wrapped__)
    assert seeds_after() == 4


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: data[:99] + b"?" + data[100:]], ids=["cut", "changed"]
)
def test_a_damaged_cache_entry_is_rebuilt(tmp_path, damage):
    path, builds = tmp_path / "entry/answer.npz", []

    def fetch():
        return cache.cached(path, dict[str, int], lambda: builds.append(1) or {"answer": 42})

    assert (fetch(), fetch(), len(builds)) == ({"answer": 42}, {"answer": 42}, 1)
    path.write_bytes(damage(path.read_bytes()))
    assert (fetch(), len(builds)) == ({"answer": 42}, 2)


def test_an_interrupted_inspect_speaks_of_no_seeds(tmp_path):
    command = write_study(tmp_path / "study", 300)
    (tmp_path / "study/author/long.txt").write_text(book("Luke") * 100, "utf-8")
    process = start_interruptible("inspect", *command, cwd=tmp_path)
    assert "Reading" in process.stdout.readline()
    os.killpg(process.pid, signal.SIGINT)
    assert finish(process, ok=False).strip() == "Stopped."


def test_a_job_inherits_nothing_from_the_slurm_job_that_submits_it(monkeypatch):
    for name in ("SLURM_MEM_PER_CPU", "SLURM_CONF", "SBATCH_ACCOUNT"):
        monkeypatch.setenv(name, "set")
    tasks = [(name,) for name in ("SLURM_MEM_PER_CPU", "SLURM_CONF")]
    assert sorted(map(str, run_tasks(os.getenv, tasks, Compute(engine="submitit_local")))) == ["None", "set"]
    assert os.environ["SLURM_MEM_PER_CPU"] == "set"
