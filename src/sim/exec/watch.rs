//! What the counters, and the bounds and race checks, do with each memory access.

use super::access::Request;
use super::step::{Step, first};
use crate::report::finding::FindingKind;
use crate::report::profile::{Direction, Sample};
use crate::sim::address::{self, Object};
use crate::sim::check::{Place, Side, Touch, explain};
use crate::sim::program::{Strength, reaches};
use crate::sim::traffic;
use crate::sim::{lanes, lanes_where};

impl Step<'_, '_> {
    pub fn place(&self, request: &Request, offset: i64) -> Option<Place> {
        let (label, offset, bytes) = self.label(request.object, offset)?;
        Some(Place { object: request.object, label: label.clone(), offset, bytes, width: request.access.element_bytes })
    }

    /// Reports the lanes that are out of bounds or misaligned, and returns them.
    #[cold]
    pub fn report_strays(&mut self, request: &Request, length: usize) -> u32 {
        let width = request.access.bytes() as i64;
        let offset = |lane: usize| address::offset(request.addresses[lane]);
        let outside = request.lanes & lanes_where(|lane| offset(lane) < 0 || offset(lane) + width > length as i64);
        // Where a local array lies in its frame is the compiler's choice, so only the offset within it counts.
        let within = |lane: usize| self.label(request.object, offset(lane)).map_or(0, |(_, offset, _)| offset);
        let crooked =
            request.lanes & !outside & lanes_where(|lane| offset(lane) % width != 0 && within(lane) % width != 0);
        for (kind, mask) in [(FindingKind::OutOfBounds, outside), (FindingKind::Misaligned, crooked)] {
            let key = (kind, [self.line(); 2], request.object.identity());
            if mask != 0 && !self.machine.log.repeat(key, mask.count_ones()) {
                let (lane, line) = (first(mask), self.line());
                let (who, place) = (self.thread_name(lane), self.place(request, offset(lane)));
                let finding = match place {
                    Some(place) if kind == FindingKind::Misaligned => {
                        explain::misaligned(line, &who, request.direction, &place, width)
                    }
                    Some(place) => explain::out_of_bounds(line, &who, request.direction, &place, width),
                    None => explain::nowhere(line, &who, request.direction, request.object),
                };
                self.machine.log.insert(key, finding, mask.count_ones());
            }
        }
        outside | crooked
    }

    pub fn watch(&mut self, request: &Request) {
        if let Some(probe) = &mut self.common.probe {
            probe.accessed(request, self.frame.first_row);
        }
        let Some(allocation) =
            self.allocation(request.object, 0).filter(|_| !matches!(request.object, Object::Local { .. }))
        else {
            return;
        };
        let (constant, read_only) = (allocation.constant, allocation.read_only);
        if self.machine.profile.is_some() && !constant {
            self.count_request(request);
        }
        if self.machine.checks.is_some() {
            self.path.last_access = Some(self.path.site());
            if !constant && !read_only {
                self.find_races(request);
            }
        }
    }

    fn count_request(&mut self, request: &Request) {
        let (width, active, line) = (request.access.bytes(), u64::from(request.lanes.count_ones()), self.line());
        let start = if let Object::Shared(index) = request.object {
            Some(self.machine.linked.shared[index].start as i64)
        } else {
            None
        };
        let (cost, least) = match start {
            Some(_) => traffic::bank_passes(request.addresses, request.lanes, width),
            None => (traffic::sectors(request.addresses, request.lanes), 0),
        };
        let Some(mut profile) = self.machine.profile.take() else { return };
        let entry = profile.line(line);
        let counters = &mut entry.counters;
        let mut unused = 0;
        let (requests, costs, bytes) = match (start, request.direction) {
            (None, Direction::Load) => {
                (&mut counters.global_load_requests, &mut counters.global_load_sectors, &mut counters.global_load_bytes)
            }
            (None, Direction::Store) => (
                &mut counters.global_store_requests,
                &mut counters.global_store_sectors,
                &mut counters.global_store_bytes,
            ),
            (Some(_), Direction::Load) => {
                (&mut counters.shared_load_requests, &mut counters.shared_load_bank_conflicts, &mut unused)
            }
            (Some(_), Direction::Store) => {
                (&mut counters.shared_store_requests, &mut counters.shared_store_bank_conflicts, &mut unused)
            }
            (None, Direction::Atomic) => (&mut counters.global_atomics, &mut 0, &mut unused),
            (Some(_), Direction::Atomic) => (&mut counters.shared_atomics, &mut 0, &mut unused),
        };
        *requests += if request.direction == Direction::Atomic { active } else { 1 };
        *costs += cost - least;
        *bytes += active * width as u64;
        let sample = if start.is_some() { &mut entry.shared } else { &mut entry.global };
        if sample.as_ref().is_none_or(|sample| cost > sample.cost) {
            *sample = Some(Sample {
                array: self.label(request.object, 0).map(|(label, ..)| label.name.clone()).unwrap_or_default(),
                direction: request.direction,
                block: self.common.index,
                warp: self.warp.index,
                width,
                offsets: std::array::from_fn(|lane| {
                    (request.lanes >> lane & 1 == 1).then(|| address::offset(request.addresses[lane]))
                }),
                start: start.unwrap_or(0),
                cost,
            });
        }
        self.machine.profile = Some(profile);
    }

    fn find_races(&mut self, request: &Request) {
        let (line, access) = (self.line(), request.access);
        let unchanged =
            if request.direction == Direction::Store { self.lanes_storing_what_is_there(request) } else { 0 };
        let (order, threads) = (&mut self.common.order, self.machine.linked.launch.threads_per_block());
        let Some(checks) = &mut self.machine.checks else { return };
        if let Some(scope) = access.release {
            order.fence(self.warp.index, request.lanes, scope);
        }
        let (shadow, owner) = match request.object {
            Object::Shared(index) => (&mut self.common.shadows[index], Some(self.common.index)),
            Object::Global(id) if checks.global_races => {
                let length = self.machine.global.get(id).map_or(0, |allocation| allocation.bytes.len());
                (checks.shadows.entry(id).or_insert_with(|| crate::sim::check::Shadow::new(length)), None)
            }
            _ => return self.synchronise_only(request),
        };
        let mut races = Vec::new();
        for lane in lanes(request.lanes) {
            let thread = self.warp.index * 32 + lane as u32;
            let channel = (request.addresses[lane], owner);
            let released = if access.strength == Strength::Plain {
                None
            } else {
                checks.channels.exchange(order, thread, channel, request.direction)
            };
            // A volatile store after a fence is how older code raises a flag.
            let strength = if released.is_some() { access.strength.max(Strength::Atomic) } else { access.strength };
            let mut view = order.view(thread, &checks.channels);
            // Whoever sees the flag comes after the raising of it too, and may lower it.
            view.now = released.unwrap_or(view.now);
            let touch = Touch { direction: request.direction, strength, line, unchanged: unchanged >> lane & 1 == 1 };
            if let Some(earlier) = shadow.touch(request.at(lane), access.bytes(), touch, &view) {
                races.push((lane, earlier));
            }
        }
        for (lane, earlier) in races {
            let key =
                (FindingKind::Race, [earlier.line().min(line), earlier.line().max(line)], request.object.identity());
            if self.machine.log.repeat(key, 1) {
                continue;
            }
            let side = |block, thread, line, direction| Side {
                block,
                thread,
                line,
                direction,
                name: self.machine.linked.thread_name(block, thread),
            };
            let earlier = side(
                (earlier.thread() / threads).into(),
                earlier.thread() % threads,
                earlier.line(),
                earlier.direction(),
            );
            let later = side(self.common.index, self.warp.index * 32 + lane as u32, line, request.direction);
            if let Some(place) = self.place(request, address::offset(request.addresses[lane])) {
                self.machine.log.insert(key, explain::race(&earlier, &later, &place, self.is_in_loop()), 1);
            }
        }
    }

    fn is_in_loop(&self) -> bool {
        let calls = self.path.frames.iter().skip(1).map(|frame| frame.call);
        calls.chain([self.path.pc]).any(|pc| reaches(&self.machine.linked.launch.program.code, pc, pc))
    }

    /// With races in global memory unchecked, its atomics must still order shared accesses.
    fn synchronise_only(&mut self, request: &Request) {
        let Some(checks) = self.machine.checks.as_mut().filter(|_| request.access.strength != Strength::Plain) else {
            return;
        };
        for lane in lanes(request.lanes) {
            checks.channels.exchange(
                &mut self.common.order,
                self.warp.index * 32 + lane as u32,
                (request.addresses[lane], None),
                request.direction,
            );
        }
    }

    /// Several threads may store the same value to a flag: whichever wins, the result is the same.
    fn lanes_storing_what_is_there(&self, request: &Request) -> u32 {
        let Some(allocation) = self.allocation(request.object, 0) else { return 0 };
        let width = request.access.element_bytes;
        let values = &request.instruction.inputs[1..=request.access.elements];
        let ascending = lanes(request.lanes).map(|lane| request.addresses[lane]).is_sorted_by(|a, b| a < b);
        let same = |lane: usize| {
            let before = request.lanes & !(u32::MAX << lane);
            let rival = if ascending {
                None
            } else {
                lanes(before).filter(|&other| request.addresses[other] == request.addresses[lane]).last()
            };
            values.iter().zip((request.at(lane)..).step_by(width)).all(|(&source, at)| {
                let bytes = |lane: usize| self.read(source)[lane].to_le_bytes();
                match rival {
                    Some(other) => bytes(lane)[..width] == bytes(other)[..width],
                    None => bytes(lane).iter().zip(&allocation.bytes[at..at + width]).all(|(new, old)| new == old),
                }
            })
        };
        lanes(request.lanes).filter(|&lane| same(lane)).fold(0, |mask, lane| mask | 1 << lane)
    }
}
