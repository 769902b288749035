(** trade.thm1.invariant: From any interval of width $\delta > 0$ inside the range, and for any
    turns, after $T$ repaired steps $[c_T, d_T]$ has width $\delta/3^T$ and lies inside the first
    interval and every offer. *)

From Gamecert Require Import Sums Trade.

(** The interval (c, d) after T steps, and the last offer (s, b). Before any, that is the range. *)
Fixpoint walk (low c d high : R) (turn : nat -> R) (T : nat) : R * R * R * R :=
  match T with
  | O => (c, d, low, high)
  | S t => let '(ct, dt, _, _) := walk low c d high turn t in
           nested_step ct dt (repaired_step (d - c) (3 ^ t)) (turn t) low high
  end.

Definition statement : Prop :=
  forall low c d high turn T, low <= c -> c < d -> d <= high ->
    let '(cT, dT, _, _) := walk low c d high turn T in
    dT - cT = (d - c) / 3 ^ T /\ c <= cT /\ dT <= d /\
    forall t, (t <= T)%nat -> let '(_, _, s, b) := walk low c d high turn t in s <= cT /\ dT <= b.

Lemma walk_is_the_code low c d high turn :
  walk low c d high turn 3 = third_step low c d high (turn 0%nat) (turn 1%nat) (turn 2%nat).
Proof. cbn. unfold third_step, nested_step, repaired_step. branches; repeat apply f_equal2; lra.
  Qed.

Theorem proved : statement.
Proof.
  intros low c d high turn T L W H. induction T as [|T IH].
  - cbn. repeat split; try lra. intros [|t] ?; [cbn; lra | lia].
  - assert (P : 0 < 3 ^ T) by (apply pow_lt; lra).
    assert (0 < (d - c) / 3 ^ T) by (apply Rdiv_lt_0_compat; lra).
    assert (step : repaired_step (d - c) (3 ^ T) = 2 / 3 * ((d - c) / 3 ^ T))
      by (unfold repaired_step; field; lra).
    replace ((d - c) / 3 ^ S T) with ((d - c) / 3 ^ T / 3) by (cbn; field; lra).
    assert (next := eq_refl (walk low c d high turn (S T))). unfold walk at 2 in next.
    fold walk in next.
    destruct (walk low c d high turn T) as [[[cT dT] s] b], IH as (width & C & D & offers).
    rewrite step in next. rewrite next. unfold nested_step in *. repeat split; try (branches; lra).
    intros t [earlier%offers | ->]%Nat.le_succ_r.
    + destruct (walk low c d high turn t) as [[[? ?] ?] ?]. branches; lra.
    + rewrite next. branches; lra.
Qed.
