(** Runs the learners and adversaries on numbers. Real numbers do not compute, so [lra] makes each
    comparison. The generated modules AdversaryRuns, WeightsRuns and BlockRuns use this. *)

From Gamecert Require Import Analysis.
From Gamecert Require Export Rounds UniformDraws.

Lemma index_of n w ws u : (0 < n)%nat -> table n w = ws ->
  weighted_index n w u =
  last_start (fun k => nth k ws 0) (u * sum n (fun k => nth k ws 0)) (pred n).
Proof. intros N <-. apply weighted_index_ext; trivial. intros. now rewrite table_nth. Qed.

(** The last five are worked out one at a time, since unfolding them makes terms grow fast. *)
Ltac unfold_all := cbv -[Rplus Rminus Ropp Rmult Rdiv Rinv IZR Rle Rlt branch holds
                         slots weight weighted_index next_interval nested_offer].

Ltac innermost t :=
  lazymatch t with
  | context [branch] => fail | context [holds] => fail | context [weighted_index] => fail
  | context [next_interval] => fail | context [nested_offer] => fail
  | _ => idtac
  end.

(** Like [rewrite], which is slow here because it compares the other terms up to conversion. *)
Ltac put t prove :=
  let H := fresh in eassert (H : t = _) by prove; pattern t; refine (eq_ind_r _ _ H); clear H.

Ltac simplify :=
  let work_out t start :=
    put t ltac:(start; simplify; reflexivity) in
  unfold_all;
  repeat (match goal with
  | |- context [slots ?T ?K ?n ?b ?x] => work_out (slots T K n b x) ltac:(unfold slots)
  | |- context [weight ?r ?g ?t ?k] => work_out (weight r g t k) ltac:(cbn [weight])
  | |- context [next_interval ?k ?i ?x] =>
      innermost i; work_out (next_interval k i x) ltac:(unfold next_interval)
  | |- context [nested_offer ?k ?i ?x] =>
      innermost i; work_out (nested_offer k i x) ltac:(unfold nested_offer)
  | |- context [weighted_index ?n ?w ?u] =>
      work_out (weighted_index n w u)
        ltac:(etransitivity; [apply index_of; [auto with arith | simplify; reflexivity]|])
  | |- context [branch ?c ?a ?b] =>
      innermost c; put (branch c a b) ltac:((apply branch_true + apply branch_false); lra)
  | |- context [holds ?c] =>
      innermost c; put (holds c) ltac:((apply holds_true + apply holds_false); lra)
  end; unfold_all).

Ltac evaluate :=
  cbn [map shift_pairs]; repeat apply conj;
  repeat lazymatch goal with |- _ :: _ = _ => refine (f_equal2 cons _ _) end; simplify;
  repeat first [refine (f_equal2 cons _ _) | refine (f_equal2 pair _ _)];
  lra || reflexivity.

Lemma rate_near rounds experts low high : (2 <= experts)%nat -> 0 <= low <= high ->
  let z := (INR experts - 1) / (INR experts + 1) in
  let log := artanh_sum 4 z in let error := 2 / INR 9 * z ^ 9 / (1 - z ^ 2) in
  0 < 4 * (log + error) <= INR rounds ->
  low ^ 2 * INR rounds <= log -> log + error <= high ^ 2 * INR rounds ->
  low <= learning_rate rounds experts <= high.
Proof.
  intros two%lt_1_INR order z log error many above below.
  assert (L : log <= ln (INR experts) <= log + error) by (apply (ln_series 4); lra).
  unfold learning_rate, squared_rate. rewrite branch_false by lra. set (x := _ / _).
  assert (x * INR rounds = ln (INR experts)) by (unfold x; field; lra).
  rewrite <- (sqrt_pow2 low), <- (sqrt_pow2 high) by lra. split; apply sqrt_le_1_alt; nra.
Qed.
