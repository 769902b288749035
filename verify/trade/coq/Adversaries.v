(** The loops of the adversaries in instances/trade. The tests run them against the Python. *)

From Gamecert Require Export TradeStatements.

(** An adversary makes an offer in each round, from its state and that round's draw. *)
Fixpoint offers {State X} (next : State -> X -> State) (offer : State -> X -> R * R)
                (state : State) (xs : list X) : sequence :=
  match xs with [] => [] | x :: xs => offer state x :: offers next offer (next state x) xs end.

(** * The nested intervals. A copy is (low, c, d, high); [power] is 3^t. *)
Definition copy : Type := R * R * R * R.
Record interval := { lower : R; upper : R; power : R }.

Definition first_interval (k : copy) : interval := let '(_, c, d, _) := k in Build_interval c d 1.

Definition turned (k : copy) (i : interval) (turn : R) : R * R * R * R :=
  let '(low, c, d, high) := k in
  nested_step (lower i) (upper i) (repaired_step (d - c) (power i)) turn low high.

Definition next_interval k i turn : interval :=
  let '(c, d, _, _) := turned k i turn in Build_interval c d (3 * power i).
Definition nested_offer k i turn : R * R := let '(_, _, s, b) := turned k i turn in (s, b).

Definition nested_pairs (k : copy) : list R -> sequence :=
  offers (next_interval k) (nested_offer k) (first_interval k).
Definition last_interval (k : copy) (turns : list R) : interval :=
  fold_left (next_interval k) turns (first_interval k).

(** * Two copies. A round's draws are the left copy's turn, the right copy's, and the coin. *)
Section Twins.
  Variable delta : R.

  Definition next_twins (ij : interval * interval) (x : R * R * R) : interval * interval :=
    (next_interval (left_copy delta) (fst ij) (fst (fst x)),
     next_interval (right_copy delta) (snd ij) (snd (fst x))).

  Definition twin_offer (ij : interval * interval) (x : R * R * R) : R * R :=
    on (choose_copy (snd x)) (nested_offer (left_copy delta) (fst ij) (fst (fst x)))
                             (nested_offer (right_copy delta) (snd ij) (snd (fst x))).

  Definition first_twins := (first_interval (left_copy delta), first_interval (right_copy delta)).
  Definition twin_pairs : list (R * R * R) -> sequence := offers next_twins twin_offer first_twins.
End Twins.

(** * The shift *)
Definition shift_pairs (u : R) : sequence -> sequence :=
  map (fun sb => (shift_value (fst sb) u, shift_value (snd sb) u)).
