//! Draws a profile as SVG: speed-up by threads, time per case, and time by the number of cases.

use std::time::Duration;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::measured::Profile;
use crate::results::with_commas;

type Panel<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

const SIZE: (u32, u32) = (1000, 840);
const TITLE: (&str, u32) = ("sans-serif", 20);
const LABEL: (&str, u32) = ("sans-serif", 15);
/// The axis of percentiles counts nines: 1 is 90%, 2 is 99%, and so on. It ends at this many, which is 99.99%.
const NINES: f64 = 4.0;
/// Colours that stay apart with any common colour blindness.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(213, 94, 0),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
];

/// An SVG document of three panels: umpire's scaling, its time per case, and each program's time by the number of cases.
pub fn svg(profiles: &[Profile]) -> Result<String, String> {
    let mut text = String::new();
    let draw = |page: Panel<'_>| {
        page.fill(&WHITE)?;
        let (top, bottom) = page.split_vertically(SIZE.1 / 2);
        let (left, right) = top.split_horizontally(SIZE.0 / 2);
        draw_time_by_case_count(&bottom, profiles)?;
        draw_speed_up(&left, profiles)?;
        draw_time_per_case(&right, profiles)?;
        page.present()
    };
    draw(SVGBackend::with_string(&mut text, SIZE).into_drawing_area()).map_err(|error| error.to_string())?;
    Ok(text)
}

fn coloured(profiles: &[Profile]) -> impl Iterator<Item = (&Profile, ShapeStyle)> {
    profiles.iter().zip(COLOURS.iter().cycle().map(|colour| colour.stroke_width(2)))
}

fn titled_chart<'a, 'b>(panel: &'a Panel<'b>, title: &str) -> ChartBuilder<'a, 'static, SVGBackend<'b>> {
    let mut builder = ChartBuilder::on(panel);
    builder.caption(title, TITLE).margin(16).margin_right(28).x_label_area_size(44).y_label_area_size(58);
    builder
}

fn draw_speed_up(panel: &Panel<'_>, profiles: &[Profile]) -> Drawn {
    let points = |profile: &Profile| -> Vec<(usize, f64)> {
        let trials = profile.trials.iter().filter(|trial| trial.cache_mib == profile.trials[0].cache_mib);
        trials.map(|trial| (trial.threads, profile.speed_up(trial))).collect()
    };
    let all: Vec<_> = profiles.iter().flat_map(points).collect();
    let (fewest, most) = (all.first().map_or(1, |point| point.0), all.last().map_or(1, |point| point.0));
    let ideal = most as f64 / fewest as f64;
    let top = all.iter().fold(ideal, |top, point| top.max(point.1));
    let mut chart =
        titled_chart(panel, "Speed-up by threads").build_cartesian_2d(fewest..most.max(fewest + 1), 0.0..1.1 * top)?;
    // plotters overflows when it is asked for no light lines on an axis of integers.
    chart
        .configure_mesh()
        .max_light_lines(1)
        .light_line_style(TRANSPARENT)
        .label_style(LABEL)
        .x_desc("threads")
        .y_desc("speed-up")
        .draw()?;
    let mut draw = |name: &str, points: Vec<(usize, f64)>, style: ShapeStyle| {
        let series = chart.draw_series(LineSeries::new(points, style.filled()).point_size(3))?;
        series.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
        Drawn::Ok(())
    };
    draw("linear", vec![(fewest, 1.0), (most, ideal)], BLACK.mix(0.3).stroke_width(1))?;
    coloured(profiles).try_for_each(|(profile, style)| draw(&profile.name, points(profile), style))?;
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::LowerRight).label_font(LABEL).background_style(WHITE).draw()
}

fn draw_time_per_case(panel: &Panel<'_>, profiles: &[Profile]) -> Drawn {
    let percent = |nines: f64| 100.0 * (1.0 - 10_f64.powf(-nines));
    let nanos = |profile: &Profile, percent: f64| profile.case_times.percentile(percent).as_nanos().max(1) as f64;
    let low = profiles.iter().map(|profile| nanos(profile, 0.0)).fold(f64::MAX, f64::min);
    let high = profiles.iter().map(|profile| nanos(profile, 100.0)).fold(low, f64::max);
    // The axis starts and ends at powers of ten.
    let decades = 10_f64.powf(low.log10().floor())..10_f64.powf(high.log10().floor() + 1.0);
    let mut chart = titled_chart(panel, "Time per case").build_cartesian_2d(0.0..NINES, decades.log_scale())?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(LABEL)
        .x_labels(NINES as usize + 1)
        .x_label_formatter(&|&nines| format!("{:.*}%", (nines as usize).saturating_sub(2), percent(nines)))
        .y_label_formatter(&|&nanos| format!("{:?}", Duration::from_nanos(nanos.round() as u64)))
        .x_desc("percentile")
        .draw()?;
    coloured(profiles).try_for_each(|(profile, style)| {
        let points = (0..=200).map(|step| NINES * f64::from(step) / 200.0);
        chart.draw_series(LineSeries::new(points.map(|nines| (nines, nanos(profile, percent(nines)))), style)).map(drop)
    })
}

/// Draws a line for umpire and for each program that did not fail, on each workload. Both axes are logarithmic.
fn draw_time_by_case_count(panel: &Panel<'_>, profiles: &[Profile]) -> Drawn {
    let mut lines = Vec::new();
    for profile in profiles {
        let others = profile.programs.iter().filter(|program| program.failure.is_none());
        let named = others.map(|program| (&*program.command, &program.growth));
        for (program, points) in [("umpire", &profile.growth)].into_iter().chain(named) {
            let points: Vec<_> =
                points.iter().map(|&(cases, seconds)| (cases.max(1) as f64, seconds.max(1e-6))).collect();
            lines.push((format!("{program} on {}", profile.name), points));
        }
    }
    let decades = |coordinate: fn(&(f64, f64)) -> f64| {
        let values = || lines.iter().flat_map(|(_, points)| points).map(coordinate);
        let (low, high) = (values().reduce(f64::min).unwrap_or(1.0), values().reduce(f64::max).unwrap_or(1.0));
        (10_f64.powf(low.log10().floor())..10_f64.powf(high.log10().floor() + 1.0)).log_scale()
    };
    let mut chart = titled_chart(panel, "Time by the number of cases")
        .build_cartesian_2d(decades(|point| point.0), decades(|point| point.1))?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(LABEL)
        .x_label_formatter(&|&cases| with_commas(cases.round() as u64))
        .y_label_formatter(&|&seconds| format!("{:?}", Duration::from_micros((1e6 * seconds).round() as u64)))
        .x_desc("cases")
        .draw()?;
    for ((name, points), colour) in lines.iter().zip(COLOURS.iter().cycle()) {
        let style = colour.stroke_width(2);
        let series = chart.draw_series(LineSeries::new(points.iter().copied(), style.filled()).point_size(3))?;
        series.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
    }
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::UpperLeft).label_font(LABEL).background_style(WHITE.mix(0.8)).draw()
}
