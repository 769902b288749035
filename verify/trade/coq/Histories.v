(** Claims 3 and 4: histories differ only as far as the learner explores. *)

From Gamecert Require Export EightPoints.

(** The expected sum, over the rounds, of a function of the prices. *)
Definition counted (g : R -> R -> R) l e T : R :=
  iid (perturbed e) T (earned two_bits (fun p q _ _ => g p q) l).

Lemma history_law e T : forall l f,
  iid (perturbed e) T (fun v => f (history two_bits l v T)) = process (fun h => seen e (l h)) T f.
Proof.
  induction T; intros l f; [easy|]. rewrite history_iid. apply (law_eq (perturbed e)). intros sb.
  set (z := on two_bits (l []) sb). apply (IHT (after l z) (fun h => f (z :: h))).
Qed.

Lemma counted_along g l e T : Rabs e <= 1 / 8 -> counted g l e T =
  process (fun h => seen e (l h)) T (along (fun h => g (fst (l h)) (snd (l h)))).
Proof.
  intros H%finite_perturbed. rewrite <- history_law. apply (law_ext (finite_iid _ _ T H)).
  intros v [<- _]. unfold along. rewrite history_length. apply sum_ext. intros t ?.
  now rewrite history_prefix by lia.
Qed.

Lemma explored_nonneg l T : 0 <= visits exploring l 0 T.
Proof.
  apply (law_at_least (finite_iid _ _ T finite_baseline)). intros. apply sum_nonneg. intros.
  unfold on. branches; lra.
Qed.

Lemma distance l e T f a b : Rabs e < 1 / 12 -> a < b ->
  (forall h, length h = T -> a <= f h <= b) ->
  within (b - a) l e T (process (fun h => seen e (l h)) T f - process (fun h => seen 0 (l h)) T f).
Proof.
  intros E width range. assert (zero : Rabs 0 <= 1 / 8) by (rewrite Rabs_R0; lra).
  assert (round := fun h => one_round e (l h) ltac:(lra)).
  assert (K : forall e, Rabs e <= 1 / 8 -> is_kernel (fun h => seen e (l h)))
    by (intros ? ? h; now apply finite_seen).
  assert (bound := change_of_measure T _ _ (fun h => density e (l h)) f a b (K 0 zero)
    (K e ltac:(lra)) (fun h => proj1 (round h)) (fun h => proj1 (proj2 (round h))) width range).
  set (d := _ - _) in bound. fold d. set (KL := process _ T (along _)) in bound.
  unfold within. assert (positive := explored_nonneg l T). set (N := visits exploring l 0 T) in *.
  assert (chain : forall c, 0 <= c -> worst e <= c -> KL <= c * N).
  { intros c ? ?. change N with (counted (fun p q => If exploring p q then 1 else 0) l 0 T).
    assert (F := finite_process T _ (K 0 zero)).
    rewrite counted_along, <- (law_scale F) by trivial. apply (law_le F). intros h _.
    unfold along. rewrite <- sum_scale. apply sum_le. intros. now apply round. }
  assert (below : forall c, 0 <= c -> worst e <= c -> d ^ 2 <= (b - a) ^ 2 * (c * N / 2)).
  { intros c P C%chain; trivial. generalize (pow2_ge_0 (b - a)). nra. }
  destruct (worst_small e) as [wide narrow]. assert (square := pow2_ge_0 e).
  split; [|intros; apply below; lra]. specialize (below (32 * e ^ 2) ltac:(lra) ltac:(lra)).
  apply (power_le _ _ 1).
  - generalize (Rabs_pos e) (sqrt_pos N). intros. apply Rmult_le_pos; nra.
  - rewrite !Rpow_mult_distr, !pow2_abs, pow2_sqrt by trivial. lra.
Qed.

Theorem claim_4_proved : claim_4.
Proof.
  intros l e T t event E early chance. pose (f h := If event (firstn t h) then 1 else 0).
  assert (law : forall e, chance e = process (fun h => seen e (l h)) T f).
  { intros. rewrite <- history_law. apply (law_eq (iid _ T)). intros v. unfold f.
    now rewrite history_prefix. }
  rewrite !law, <- (Rminus_0_r 1). apply distance; trivial; [lra|]. intros. unfold f. branches; lra.
Qed.

Lemma counted_distance g l e T a b : Rabs e < 1 / 12 -> a < b -> (forall p q, a <= g p q <= b) ->
  within (INR T * b - INR T * a) l e T (counted g l e T - counted g l 0 T).
Proof.
  intros E width range. destruct (Nat.eq_0_gt_0_cases T) as [-> | positive%lt_0_INR].
  - unfold within. cbn. rewrite Rminus_0_r, Rabs_R0. lra.
  - rewrite !counted_along by (rewrite ?Rabs_R0; lra). apply distance; trivial; [nra|].
    intros h <-. now apply sum_between.
Qed.

Theorem claim_3_proved : claim_3.
Proof.
  intros l e T region E. replace (INR T) with (INR T * 1 - INR T * 0) by ring.
  apply (counted_distance (fun p q => If region p q then 1 else 0)); trivial; intros; branches; lra.
Qed.
