//! What a problem package's `problem.yaml` says about judging.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use yaml_rust2::{Yaml, YamlLoader};

use super::timing::Margins;
use crate::input::{decoded, failed_to, printable, refusal, show};

pub struct PackageSettings {
    /// Whether the package has the legacy version of the problem package format.
    pub is_legacy: bool,
    pub time_limit: Option<Duration>,
    /// Whether the format takes `time_limit` as it is. Otherwise a judge works the limit out from the submissions.
    pub fixes_time_limit: bool,
    pub margins: Margins,
    pub memory_mib: Option<u32>,
    pub output_mib: Option<u32>,
}

impl PackageSettings {
    /// The files that [`PackageSettings::beside`] reads.
    pub fn files_beside(submissions: &Path) -> [PathBuf; 2] {
        ["../problem.yaml", "../.timelimit"].map(|name| submissions.join(name))
    }

    /// The settings of the package that holds this folder of submissions. Without a `problem.yaml`, they are the newer
    /// format's defaults.
    pub fn beside(submissions: &Path) -> io::Result<Self> {
        let [path, timelimit_file] = Self::files_beside(submissions);
        let Some(settings) = yaml(&path)? else {
            return Ok(Self {
                is_legacy: false,
                time_limit: None,
                fixes_time_limit: false,
                margins: Margins::usual(false),
                memory_mib: None,
                output_mib: None,
            });
        };
        let is_legacy = settings["problem_format_version"].as_str().is_none_or(|version| version.starts_with("legacy"));
        let number =
            |path: &Path, name: &str, value: &Yaml| match value.as_f64().or(value.as_i64().map(|whole| whole as f64)) {
                Some(number) if (0.001..=1e4).contains(&number) => Ok(Some(number)),
                None if value.is_badvalue() || value.is_null() => Ok(None),
                _ => Err(refusal(format!("{}: {name} is not a number from 0.001 to 10000", show(path)))),
            };
        let (limits, usual) = (&settings["limits"], Margins::usual(is_legacy));
        let (factors, [lower, upper]) = match is_legacy {
            true => (limits, ["time_multiplier", "time_safety_margin"]),
            false => (&limits["time_multipliers"], ["ac_to_time_limit", "time_limit_to_tle"]),
        };
        let resolution = number(&path, "time_resolution", &limits["time_resolution"])?.filter(|_| !is_legacy);
        let margins = Margins {
            resolution: resolution.map_or(usual.resolution, Duration::from_secs_f64),
            over_accepted: number(&path, lower, &factors[lower])?.unwrap_or(usual.over_accepted),
            under_too_slow: number(&path, upper, &factors[upper])?.unwrap_or(usual.under_too_slow),
        };
        let stated = number(&path, "time_limit", &limits["time_limit"])?;
        let seconds = match stated {
            None => {
                yaml(&timelimit_file)?.map_or(Ok(None), |value| number(&timelimit_file, "the time limit", &value))?
            }
            seconds => seconds,
        };
        let mib = |name: &str| match limits[name].as_i64().and_then(|whole| u32::try_from(whole).ok()) {
            Some(mib @ 1..) => Ok(Some(mib)),
            _ if limits[name].is_badvalue() || limits[name].is_null() => Ok(None),
            _ => Err(refusal(format!("{}: {name} is not a whole number of MiB from 1 to {}", show(&path), u32::MAX))),
        };
        Ok(Self {
            is_legacy,
            time_limit: seconds.map(Duration::from_secs_f64),
            fixes_time_limit: stated.is_some() && !is_legacy,
            margins,
            memory_mib: mib("memory")?,
            output_mib: mib("output")?,
        })
    }
}

/// The first YAML document in a file, or `None` if there is no such file.
fn yaml(path: &Path) -> io::Result<Option<Yaml>> {
    let mut text = String::new();
    match std::fs::File::open(path).and_then(|file| decoded(file).read_to_string(&mut text)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        read => read.map_err(failed_to("read", path))?,
    };
    let documents = YamlLoader::load_from_str(&text)
        .map_err(|error| refusal(format!("{}:{}: {}", show(path), error.marker().line(), printable(error.info()))))?;
    Ok(Some(documents.into_iter().next().unwrap_or(Yaml::Null)))
}
