//! Pictures of one warp's memory request, and of a kernel's cost by line.

use super::plot::{Area, Drawn, Heading, INK, PALETTE, figure, font};
use super::{Picture, Rich, escape, significant};
use crate::report::listing::Listing;
use crate::report::profile::Counters;
use crate::report::profile::{BANKS, SECTOR_BYTES, Sample};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use std::collections::BTreeMap;

fn active(sample: &Sample) -> impl Iterator<Item = (usize, i64)> {
    sample.offsets.iter().enumerate().filter_map(|(lane, offset)| Some((lane, (*offset)?)))
}

fn subject(sample: &Sample, line: u32) -> String {
    let verb = ["reads", "writes", "atomically updates"][sample.direction as usize];
    format!("Line {line}: warp {} of block {} {verb} `{}`", sample.warp, sample.block, sample.array)
}

fn cell(area: &Area, (x, y): (i32, i32), (width, height): (i32, i32), colour: RGBAColor, label: &str) -> Drawn {
    area.draw(&Rectangle::new([(x, y), (x + width, y + height)], colour.filled()))?;
    if label.is_empty() {
        Ok(())
    } else {
        area.draw_text(label, &font(13, HPos::Center), (x + width / 2, y + height / 2 + 1))
    }
}

/// Each fetched sector is a box of 32 bytes, with the lanes that use each part of it.
pub fn sectors(sample: &Sample, line: u32) -> Picture {
    let mut sectors: BTreeMap<i64, BTreeMap<i64, Vec<usize>>> = BTreeMap::new();
    active(sample).for_each(|(lane, offset)| {
        sectors.entry(offset / SECTOR_BYTES).or_default().entry(offset % SECTOR_BYTES).or_default().push(lane)
    });
    let (used, fetched) =
        (sectors.values().map(BTreeMap::len).sum::<usize>() * sample.width, sectors.len() * SECTOR_BYTES as usize);
    let summary = format!(
        "{} sectors of 32 bytes; {used} of the {fetched} bytes are used. Numbers are lanes. Counted by the simulator",
        sectors.len()
    );
    let lanes = |users: &BTreeMap<i64, Vec<usize>>| {
        users.values().flatten().map(usize::to_string).collect::<Vec<_>>().join(" ")
    };
    let text = sectors
        .iter()
        .map(|(sector, users)| format!("\n  byte {:>8}: lanes {}", sector * SECTOR_BYTES, lanes(users)))
        .collect();
    Picture(vec![figure(
        Heading(&subject(sample, line), &summary),
        sectors.len().div_ceil(4) as u32 * 52 + 4,
        text,
        |area| {
            for (index, (sector, users)) in (0..).zip(&sectors) {
                let (x, y) = (10 + index % 4 * 177, 18 + index / 4 * 52);
                area.draw_text(
                    &format!("from byte {}", significant((sector * SECTOR_BYTES) as f64)),
                    &font(14, HPos::Left),
                    (x, y - 9),
                )?;
                cell(area, (x, y), (161, 26), INK.mix(0.08), "")?;
                for (&offset, lanes) in users {
                    let label = match (sample.width, lanes.len()) {
                        (..4, _) => String::new(),
                        (_, 1) => lanes[0].to_string(),
                        (_, count) => format!("×{count}"),
                    };
                    cell(
                        area,
                        (x + 1 + offset as i32 * 5, y + 1),
                        (sample.width as i32 * 5 - 1, 24),
                        PALETTE[0].mix(0.35),
                        &label,
                    )?;
                }
                area.draw(&Rectangle::new([(x, y), (x + 161, y + 26)], INK.mix(0.6)))?;
            }
            Ok(())
        },
    )])
}

/// Each column is a bank, and each row a pass. Lanes that want different words of one bank queue up.
pub fn banks(sample: &Sample, line: u32) -> Picture {
    let mut cells: Vec<(i32, i32, Vec<usize>, bool)> = Vec::new();
    let (group, mut first_pass) = ((128 / sample.width).min(32), 0);
    for part in 0..32 / group {
        let mut words: BTreeMap<i64, Vec<usize>> = BTreeMap::new();
        for (lane, offset) in active(sample).filter(|(lane, _)| lane / group == part) {
            (0..sample.width.div_ceil(4) as i64)
                .for_each(|word| words.entry((sample.start + offset) / 4 + word).or_default().push(lane));
        }
        let mut queued = [0; BANKS as usize];
        for (word, lanes) in words {
            let depth = &mut queued[(word % BANKS) as usize];
            cells.push(((word % BANKS) as i32, first_pass + *depth, lanes, *depth > 0));
            *depth += 1;
        }
        first_pass += queued.into_iter().max().unwrap_or(0);
    }
    let summary = format!(
        "{first_pass} {} over the banks. Numbers are lanes; orange ones wait. Counted by the simulator",
        if first_pass == 1 { "pass" } else { "passes" }
    );
    let describe = |pass| {
        let users =
            cells.iter().filter(|cell| cell.1 == pass).map(|(bank, _, lanes, _)| format!("{}:{bank}", lanes[0]));
        format!("\n  pass {} (lane:bank) {}", pass + 1, users.collect::<Vec<_>>().join(" "))
    };
    let pitch = if first_pass > 8 { 15 } else { 24 };
    Picture(vec![figure(
        Heading(&subject(sample, line), &summary),
        (first_pass * pitch + 30) as u32,
        (0..first_pass).map(describe).collect(),
        |area| {
            let corner = |bank: i32, pass: i32| (72 + bank * 20, 24 + pass * pitch);
            area.draw_text("bank", &font(14, HPos::Right), (64, 12))?;
            for bank in 0..BANKS as i32 {
                area.draw_text(&bank.to_string(), &font(13, HPos::Center), (corner(bank, 0).0 + 9, 12))?;
                cell(area, corner(bank, 0), (18, first_pass * pitch - 1), INK.mix(0.08), "")?;
            }
            for pass in 0..first_pass {
                area.draw_text(
                    &format!("pass {}", pass + 1),
                    &font(14, HPos::Right),
                    (64, corner(0, pass).1 + pitch / 2),
                )?;
            }
            cells.iter().try_for_each(|(bank, pass, lanes, waits)| {
                let label = if lanes.len() == 1 { lanes[0].to_string() } else { format!("×{}", lanes.len()) };
                cell(area, corner(*bank, *pass), (18, pitch - 1), PALETTE[usize::from(*waits)].mix(0.4), &label)
            })
        },
    )])
}

pub fn source(source: &Listing, lines: &BTreeMap<u32, Counters>) -> Picture {
    let ratio = |count: u64, per: u64| if per == 0 { String::new() } else { significant(count as f64 / per as f64) };
    let figures = |c: &Counters| {
        let global =
            ratio(c.global_load_sectors + c.global_store_sectors, c.global_load_requests + c.global_store_requests);
        let conflicts = ratio(
            c.shared_load_bank_conflicts + c.shared_store_bank_conflicts,
            u64::from(c.shared_load_requests + c.shared_store_requests > 0),
        );
        [significant(c.instructions as f64), ratio(c.active_lanes, c.instructions), global, conflicts]
    };
    let header = ["instructions", "active lanes", "sectors a request", "bank conflicts"];
    let title = format!("{}: cost by line, counted by the simulator", source.name);
    let most = lines.values().map(|counters| counters.instructions).max().unwrap_or(0).max(1);
    let mut text = format!("{title}\n{}", header.join("  "));
    let mut html = format!(
        "<table class=\"wb-table\"><caption>{}</caption><thead><tr><th>{}</th><th></th></tr></thead>",
        escape(&title),
        header.join("</th><th>")
    );
    let (first, last) = (lines.keys().next().map_or(1, |&line| line), lines.keys().last().map_or(0, |&line| line));
    for (number, code) in (1..).zip(source.text.lines()).filter(|(number, _)| (first..=last).contains(number)) {
        let cells = lines.get(&number).map(figures).unwrap_or_default();
        let heat = lines.get(&number).map_or(0.0, |counters| 0.4 * counters.instructions as f64 / most as f64);
        let padded: Vec<_> = cells.iter().zip(header).map(|(cell, name)| format!("{cell:>0$}", name.len())).collect();
        text += &format!("\n{}  {number:3} | {code}", padded.join("  "));
        let style =
            format!("text-align:left;white-space:pre;font-family:monospace;background:rgba(224,123,18,{heat:.2})");
        html += &format!(
            "<tr><td style=\"text-align:right\">{}</td><td style=\"{style}\">{number:3}  {}</td></tr>",
            cells.join("</td><td style=\"text-align:right\">"),
            escape(code)
        );
    }
    Picture(vec![Rich::html(text, html + "</table>")])
}
