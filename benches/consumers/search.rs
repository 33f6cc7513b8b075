//! Indexes the skills on its standard input, and searches for each argument.
//!
//! Prints the index's CPU seconds, the bytes that it adds at its peak, and the CPU seconds of the slowest search.

use std::error::Error;
use std::io::{self, BufRead};
use std::{env, fs, thread};

use skills_runtime::{Skill, SkillSet, serde_json};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let skills = io::stdin().lock().lines().map(|line| -> Result<Skill> {
        let [name, description, instructions]: [String; 3] = serde_json::from_str(&line?)?;
        Ok(Skill::builder(name, description).instructions(instructions).build()?)
    });
    let skills = SkillSet::new(skills.collect::<Result<Vec<_>>>()?)?;

    let (seconds_before, bytes_before) = (cpu_seconds()?, memory("VmRSS:")?);
    skills.search("first", 5);
    let (seconds, bytes) = (cpu_seconds()? - seconds_before, memory("VmHWM:")? - bytes_before);

    let time = |query: &str| -> Result<f64> {
        let start = cpu_seconds()?;
        assert!(!skills.search(query, 5).is_empty(), "nothing matches `{query}`");
        Ok(cpu_seconds()? - start)
    };
    let mut slowest = 0.0_f64;
    for query in env::args().skip(1) {
        slowest = slowest.max(time(&query)?.min(time(&query)?));
    }
    println!("[{seconds}, {bytes}, {slowest}]");
    Ok(())
}

fn cpu_seconds() -> Result<f64> {
    // Makes the kernel bring the count up to date.
    thread::yield_now();
    Ok(first_number(&fs::read_to_string("/proc/self/schedstat")?)? / 1e9)
}

fn memory(field: &str) -> Result<f64> {
    let status = fs::read_to_string("/proc/self/status")?;
    Ok(first_number(status.split_once(field).ok_or("no such field")?.1)? * 1024.0)
}

fn first_number(text: &str) -> Result<f64> {
    Ok(text.split_whitespace().next().ok_or("no number")?.parse()?)
}
