(** Lemma 4 and Theorem 6. *)

From Gamecert Require Import Histories RandomShift.
From Gamecert Require claim_trade_lemma4_long claim_trade_lemma4_short.

Definition avoids T (l : strategy (bool * bool)) : Prop := posts T (fun pq => ~ forbidden pq) l.

Lemma gain_rounds e g c k T : Rabs e <= 1 / 8 ->
  (forall p q, ~ forbidden (p, q) -> perturbed e (on gft (p, q)) <= c - k * g p q) ->
  forall l, avoids T l -> iid (perturbed e) T (earned two_bits gft l) <=
    INR T * c - k * counted g l e T.
Proof.
  intros H%finite_perturbed round. unfold counted. induction T; intros l; [cbn; lra|].
  intros [first later]%posts_first. rewrite !(earned_iid _ _ _ _ H), S_INR.
  assert (rest := law_le H _ _ (fun sb _ => IHT _ (later (on two_bits (l []) sb)))).
  revert rest. cbn beta. rewrite (law_minus H), (law_const H), (law_scale H).
  destruct (l []) as [p q]. specialize (round p q first).
  change (on (fun p q _ _ => g p q) (p, q)) with (fun _ : R * R => g p q). rewrite (law_const H).
  lra.
Qed.

Lemma best_unit v : in_unit (best v).
Proof. unfold in_unit, best. branches; lra. Qed.

Lemma best_total v p : p = 1 / 4 \/ p = 3 / 4 -> total gft p p v <= total gft (best v) (best v) v.
Proof. intros [-> | ->]; unfold best; branches; lra. Qed.

Lemma hindsight_fixed e T : Rabs e <= 1 / 8 -> INR T * (1 / 12 + Rabs e / 6) <= hindsight e T.
Proof.
  intros H%finite_perturbed.
  assert (B := fun p P => law_le (finite_iid _ _ T H) (total gft p p) _ (fun v _ =>
    best_total v p P)).
  generalize (B _ (or_introl eq_refl)) (B _ (or_intror eq_refl)). rewrite !(total_iid _ _ _ _ H).
  destruct (best_gains e) as [-> ->]. unfold hindsight. split_Rabs; lra.
Qed.

(** Hindsight may take whichever of the two prices trades in the first round. *)
Lemma hindsight_first e T : Rabs e <= 1 / 8 -> 1 / 6 + INR T / 12 <= hindsight e (S T).
Proof.
  intros H%finite_perturbed. assert (F := finite_iid _ _ T H).
  pose (p (sb : R * R) := If fst sb <= 1 / 4 then 1 / 4 else 3 / 4).
  unfold hindsight. rewrite iid_first. eapply Rle_trans,
    (law_le H (fun sb => on gft (p sb, p sb) sb + INR T * perturbed e (on gft (p sb, p sb)))).
  - unfold perturbed at 1, p. cbn -[perturbed on]. cases. destruct (best_gains e) as [-> ->].
    unfold on, gft. cbn [fst snd]. cases. lra.
  - intros sb _. rewrite <- (total_iid _ _ _ _ H), <- (law_const F (on _ _ sb)), <- (law_add F).
    apply (law_le F). intros v _. rewrite <- total_first. apply best_total. unfold p.
    branches; auto.
Qed.

Lemma perturbed_regret e T l : Rabs e <= 1 / 24 -> avoids T l ->
  e / 3 * counted lean l e T + Rabs e / 6 * INR T <= regret_under e T l.
Proof.
  intros E L%(gain_rounds e lean (1 / 24) (e / 6)); [| lra |].
  - generalize (hindsight_fixed e T ltac:(lra)). unfold regret_under. lra.
  - intros p q H%(allowed_gain e); trivial. revert H. branches; lra.
Qed.

Lemma baseline_regret T l : avoids T l -> visits exploring l 0 T / 48 <= regret_under 0 T l.
Proof.
  assert (zero := Rabs_R0).
  intros L%(gain_rounds 0 (fun p q => If exploring p q then 1 else 0) (1 / 24) (1 / 96)); [| lra |].
  - generalize (hindsight_fixed 0 T ltac:(lra)). rewrite zero.
    unfold regret_under, visits, counted in *. lra.
  - intros p q H%(allowed_gain 0); [rewrite zero in H|]; lra.
Qed.

Theorem equation_18_proved : equation_18.
Proof.
  intros e T l E L. assert (F := finite_iid _ _ T (finite_perturbed e ltac:(lra))).
  replace (visits O2 l e T - visits O1 l e T) with (counted lean l e T).
  - apply perturbed_regret; [trivial | now intros h _].
  - unfold visits. rewrite <- (law_minus F). apply (law_eq (iid _ T)). intros v. apply sum_minus.
Qed.

Theorem equation_23_proved : equation_23.
Proof. intros T l L. apply baseline_regret. now intros h _. Qed.

Lemma hard_regret eps T l : 0 < eps <= 1 / 8 ->
  hard_sequence eps T (fun v => total gft (best v) (best v) v - 2 * earned two_bits gft l v) =
  (regret_under 0 T l + regret_under eps T l + regret_under (- eps) T l) / 3.
Proof.
  intros E. assert (split : forall e, Rabs e <= 1 / 8 -> regret_under e T l =
    iid (perturbed e) T (fun v => total gft (best v) (best v) v - 2 * earned two_bits gft l v)).
  { intros e H%finite_perturbed. now linear (finite_iid _ _ T H). }
  rewrite !split by (split_Rabs; lra). unfold hard_sequence, average, scenario. cbn [sum INR].
  cases.
  rewrite Rmult_0_l. replace (-1 * eps) with (- eps) by ring. unfold sequence. field.
Qed.

Lemma long_horizon r T l : 2 <= r -> r ^ 3 = INR T -> avoids T l -> let eps := repaired_epsilon r in
  0 < eps <= 1 / 24 /\
  5 / 648 * r ^ 2 <= (regret_under 0 T l + regret_under eps T l + regret_under (- eps) T l) / 3.
Proof.
  intros R cube L eps. assert (E : 0 < eps <= 1 / 24).
  { assert (eps * (12 * r) = 1) by (unfold eps, repaired_epsilon; field; lra). nra. }
  split; trivial. pose (N := visits exploring l 0 T). pose (D := sqrt (9 * eps ^ 2 * N / 2)).
  assert (square : D ^ 2 = 9 * eps ^ 2 * N / 2).
  { apply pow2_sqrt. generalize (explored_nonneg l T) (pow2_ge_0 eps). fold N. nra. }
  assert (near : forall e, Rabs e = eps ->
            Rabs (counted lean l e T - counted lean l 0 T) <= 2 * INR T * D).
  { intros e size. destruct (counted_distance lean l e T (-1) 1) as [_ bound]; try lra.
    { intros. unfold lean. branches; lra. }
    apply (power_le _ _ 1); [generalize (pos_INR T) (sqrt_pos (9 * eps ^ 2 * N / 2)); fold D; nra|].
    rewrite pow2_abs, (Rpow_mult_distr _ D), square. rewrite <- (pow2_abs e), size in bound.
    fold N in bound. lra. }
  assert (plus : Rabs eps = eps) by (split_Rabs; lra).
  assert (minus : Rabs (- eps) = eps) by (split_Rabs; lra).
  generalize (perturbed_regret eps T l ltac:(lra) L) (perturbed_regret (- eps) T l ltac:(lra) L)
    (baseline_regret T l L). rewrite plus, minus. fold N.
  apply near in plus, minus.
  generalize (proj1 (claim_trade_lemma4_long.proved r D N (counted lean l 0 T)
                       (counted lean l eps T) (- counted lean l (- eps) T))).
  rewrite cube. change (1 / (12 * r)) with eps. intros certified.
  destruct certified as (_ & _ & ?); [split_Rabs|]; lra.
Qed.

Lemma short_horizon r T l e : 1 <= r <= 2 -> r ^ 3 = INR (S T) -> avoids (S T) l ->
  Rabs e <= 1 / 96 -> 5 / 648 * r ^ 2 <= regret_under e (S T) l.
Proof.
  intros R cube L E. apply (gain_rounds e lean (1 / 24 + 1 / 576) 0) in L; [| lra |].
  - generalize (claim_trade_lemma4_short.proved r R) (hindsight_first e T ltac:(lra)).
    unfold regret_under. rewrite cube, S_INR in *. lra.
  - intros p q H%(allowed_gain e); [|lra]. revert H. unfold lean. branches; split_Rabs; lra.
Qed.

(** Lemma 4 for any real prices, as a shifted learner may post. *)
Lemma avoiding T : (1 <= T)%nat -> exists eps, 0 < eps <= 1 / 24 /\ forall l, avoids T l ->
  5 / 648 * Rpower (INR T) (2 / 3) <=
  hard_sequence eps T (fun v => total gft (best v) (best v) v - 2 * earned two_bits gft l v).
Proof.
  intros some. assert (one : 1 <= INR T) by now apply (le_INR 1).
  destruct (root_powers (INR T) 3) as (r & R & cube & powers); [lra | lia |].
  rewrite (powers 2%nat) by (cbn; lra). destruct (Rle_dec 2 r) as [long|short].
  - exists (repaired_epsilon r). assert (E : 0 < repaired_epsilon r <= 1 / 24).
    { assert (repaired_epsilon r * (12 * r) = 1) by (unfold repaired_epsilon; field; lra). nra. }
    split; trivial. intros l L. rewrite hard_regret by lra. now apply long_horizon.
  - exists (1 / 96). split; [lra|]. intros l L. rewrite hard_regret by lra. destruct T; [lia|].
    assert (1 <= r) by (apply (power_le _ _ 2); lra).
    assert (H' := fun e => short_horizon r T l e ltac:(lra) cube L).
    generalize (H' 0) (H' (1 / 96)) (H' (- (1 / 96))). split_Rabs; lra.
Qed.

Theorem lemma_4_sharp_proved : lemma_4_sharp.
Proof.
  intros T (eps & E & hard)%avoiding. exists eps, best. split; [lra|]. split; [apply best_unit|].
  intros l legal. apply hard. intros h _. apply legal.
Qed.

Theorem lemma_4_proved : lemma_4.
Proof.
  intros T (eps & p & E & P & hard)%lemma_4_sharp_proved. exists eps, p. do 2 (split; trivial).
  intros l L%hard. assert (0 < Rpower (INR T) (2 / 3)) by apply exp_pos. lra.
Qed.

Theorem theorem_6_sharp_proved : theorem_6_sharp.
Proof.
  intros T (eps & E & hard)%avoiding.
  apply minimax_weaken with (5 / 648 * Rpower (INR T) (2 / 3) / 2); [|lra].
  apply (shift_bound _ (fun _ => True) [1 / 2; 1 / 4; 3 / 4]
                     (fun f => hard_sequence eps T (fun v => f (v, best v)))); trivial; [lra | |].
  - apply (finite_bind (finite_average 3 ltac:(lia)) _
             (fun i f => iid (perturbed (scenario eps (INR i / 3))) T (fun v => f (v, best v)))).
    intros i _. assert (Rabs (scenario eps (INR i / 3)) <= 1 / 8) as H%finite_perturbed
      by (unfold scenario; branches; split_Rabs; lra).
    apply (finite_map (finite_iid _ _ T H)). intros v V. split; [exact V | apply best_unit].
  - intros l L. apply hard. intros h [_ off]%L found. apply off, (in_map fst _ _ found).
Qed.

Theorem theorem_6_proved : theorem_6.
Proof.
  intros T H%theorem_6_sharp_proved. apply (minimax_weaken _ _ _ _ _ _ _ H).
  assert (0 < Rpower (INR T) (2 / 3)) by apply exp_pos. lra.
Qed.
