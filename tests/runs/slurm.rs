//! `examples/slurm/submit.sh` on a real Slurm, which runs in a network namespace of its own.
#![cfg(target_os = "linux")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

const LADDERS: &str = env!("CARGO_BIN_EXE_ladders");
const SUBMIT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/slurm/submit.sh");

/// The first process of the cluster's own network and process namespaces. It lives until its
/// input closes, which the end of the test does however that comes, and all others die with it.
const INIT: &str = "set -e
    ip link set lo up
    ip address add 127.0.0.2/8 dev lo
    slurmctld -D > slurmctld.log 2>&1 &
    slurmd -D -N node > slurmd.log 2>&1 &
    touch started
    read -r _";

fn configuration(folder: &Path, host: &str) -> String {
    let folder = folder.display();
    format!(
        "ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SchedulerType=sched/builtin
SchedulerParameters=sched_interval=1,batch_sched_delay=0
AuthInfo=cred_expire=5
NodeName=node NodeAddr=127.0.0.1 NodeHostname={host} CPUs=1
PartitionName=all Nodes=node Default=YES State=UP
"
    )
}

struct Cluster {
    unshare: Child,
    folder: tempfile::TempDir,
}

impl Cluster {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let host = fs::read_to_string("/proc/sys/kernel/hostname").unwrap();
        let host = host.trim().split('.').next().unwrap();
        fs::write(folder.path().join("slurm.conf"), configuration(folder.path(), host)).unwrap();
        let unshare = Command::new("unshare")
            .args(["--net", "--pid", "--fork", "--mount-proc", "--kill-child", "bash", "-c", INIT])
            .env("SLURM_CONF", folder.path().join("slurm.conf"))
            .current_dir(&folder)
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        let mut cluster = Self { unshare, folder };
        // Until then, a client would join the network that the test itself is in.
        while !cluster.path("started").exists() {
            assert_eq!(cluster.unshare.try_wait().unwrap(), None, "no namespace could be made");
            sleep(Duration::from_millis(10));
        }
        cluster.wait_for("the node", || cluster.run(&["sinfo", "-h", "-o", "%T"]) == "idle");
        cluster
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Runs a command in the cluster's network.
    fn run(&self, words: &[&str]) -> String {
        let output = Command::new("nsenter")
            .arg(format!("--net=/proc/{}/ns/net", self.unshare.id()))
            .args(words)
            .env("SLURM_CONF", self.path("slurm.conf"))
            .env("LADDERS", LADDERS)
            .current_dir(&self.folder)
            .output()
            .unwrap();
        assert!(output.status.success(), "{words:?}: {output:?}\n{}", self.logs());
        String::from_utf8(output.stdout).unwrap().trim().into()
    }

    fn wait_for(&self, what: &str, condition: impl Fn() -> bool) {
        let start = Instant::now();
        while !condition() {
            assert!(start.elapsed().as_secs() < 300, "gave up on {what}\n{}", self.logs());
            sleep(Duration::from_millis(50));
        }
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    fn logs(&self) -> String {
        self.read("slurmctld.log") + &self.read("slurmd.log")
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // `wait` closes the input first.
        let _ = self.unshare.wait();
    }
}

#[test]
#[ignore = "needs Slurm and root"]
fn a_job_array_with_a_killed_and_requeued_task_equals_a_run_in_one_piece() {
    let cluster = Cluster::start();
    fs::write(cluster.path("my board's.csv"), "4,14\n28,84\n87,24\n").unwrap();
    let study = ["my board's.csv", "classic", "--size=100", "--players=1,2", "--games=3000001"];
    let out = "100% of it";
    let jobs = cluster.run(&[&[SUBMIT, "3", out], &study[..], &["--kernel", "scalar"]].concat());
    let task = |shard: u32| format!("{}_{shard}", jobs.split(' ').next().unwrap());
    let wait_for_games = |shard: u32| {
        let checkpoint = format!("{out}.shards/{shard}/.ladders/checkpoint.json");
        cluster.wait_for("a checkpoint", || cluster.read(&checkpoint).contains("\"tally\""));
    };

    // The node has one core, so the tasks run in turn. The first is killed outright, and the
    // second gets the SIGTERM that preemption sends.
    wait_for_games(1);
    cluster.run(&["scancel", "--batch", "--signal=KILL", &task(1)]);
    wait_for_games(2);
    cluster.run(&["scontrol", "requeue", &task(2)]);
    cluster.run(&["scontrol", "requeue", &task(1)]);
    cluster.wait_for("the jobs", || cluster.run(&["squeue", "-h"]).is_empty());

    for shard in [1, 2] {
        let log = cluster.read(&format!("{out}.shards/{shard}.log"));
        assert!(log.contains("resuming after") && !log.contains("resuming after 0 "), "{log}");
        assert_eq!(log.contains("interrupted"), shard == 2, "{log}");
    }
    let log = cluster.read(&format!("{out}.shards/merge.log"));
    assert!(log.contains("wrote"), "{log}\n{}", cluster.logs());
    cluster.run(&[&[LADDERS, "compare", "--out", "whole"], &study[..]].concat());
    for name in ["summary", "histogram", "liveness", "stalls", "seats", "comparison"] {
        let [whole, merged] = ["whole", out].map(|run| cluster.read(&format!("{run}/{name}.csv")));
        assert!(!whole.is_empty() && whole == merged, "{name}.csv differs");
    }
}

/// Runs the script against a stand-in for `sbatch`, and gives the arguments of each call too.
fn submit_to(sbatch: &str) -> (Output, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    let script = format!(r#"sbatch() {{ echo "$*" >> calls; {sbatch}; }}; . "$0" 1500 out"#);
    let mut bash = Command::new("bash");
    bash.args(["-c", &script, SUBMIT]).env("LADDERS", LADDERS).current_dir(&folder);
    let output = bash.output().unwrap();
    let calls = fs::read_to_string(folder.path().join("calls")).unwrap();
    (output, calls.lines().map(String::from).collect())
}

#[test]
fn the_merge_goes_to_the_cluster_that_took_the_array() {
    let (output, calls) = submit_to("echo '17;north'");
    assert_eq!(output.stdout, b"17;north 17;north\n");
    assert!(calls[1].contains("--clusters=north --dependency=afterany:17 "), "{calls:?}");

    let (output, calls) = submit_to("echo 17");
    assert_eq!(output.stdout, b"17 17\n");
    assert!(calls[1].contains("afterany:17 ") && !calls[1].contains("--clusters"), "{calls:?}");
}

#[test]
fn a_refused_array_names_the_limit_and_submits_no_merge() {
    let (output, calls) = submit_to("return 1");
    assert_eq!((output.status.code(), calls.len()), (Some(2), 1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("MaxArraySize"));
}
