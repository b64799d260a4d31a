// What the page and a class server say to each other. src/cli/class/protocol.rs explains each.

interface Welcome {
  id: number;
  name: string;
  answers: { exercise: string; source: string; solved: boolean }[];
}

interface CheckReport {
  id: string;
  exercise: string;
  diagnosis: string | null;
  message: string;
  source: string;
  made_at_micros: number;
  before_joining: boolean;
}

interface Hand {
  id: string;
  raised: boolean;
  note: string;
}

interface Standing {
  id: number;
  name: string;
  hand_raised: boolean;
  removed: boolean;
}

/** What the browser keeps of a learner. Their name and their hand are the server's to know. */
interface Member {
  key: string;
  state: "joining" | "joined" | "left";
}
