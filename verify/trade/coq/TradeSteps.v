(** The steps of the paper's proofs that hold for every T. The theorems in TradeStatements.v can be
    read without them. *)

From Gamecert Require Export Adversaries.

(** trade.thm1.invariant: From any interval of width $\delta > 0$ inside the range, and for any
    turns, after $T$ repaired steps $[c_T, d_T]$ has width $\delta/3^T$ and lies inside the first
    interval and every offer. *)
Definition invariant : Prop :=
  forall low c d high turns, low <= c -> c < d -> d <= high ->
    let last := last_interval (low, c, d, high) turns in
    upper last - lower last = (d - c) / 3 ^ length turns /\ c <= lower last /\ upper last <= d /\
    forall sb, In sb (nested_pairs (low, c, d, high) turns) ->
      fst sb <= lower last /\ upper last <= snd sb.
