(** One round against the eight-point distribution, at any real prices. *)

From Gamecert Require Export Rounds Information.
From Gamecert Require claim_trade_claim4_monotone claim_trade_claim4_divergence.

Lemma finite_perturbed e : Rabs e <= 1 / 8 -> finite_law in_square (perturbed e).
Proof.
  intros E. pose (atom k := nth k (eight_point e) (0, 0, 0)). eapply finite_same.
  - apply (finite_mix _ 8 (fun k => snd (atom k)) (fun k f => f (fst (atom k)))); [cbn; lra | |];
      intros k K; [|apply finite_sure; unfold in_square, in_unit];
      do 8 (destruct k as [|k]; [cbn; split_Rabs; lra|]); lia.
  - reflexivity.
Qed.

Lemma finite_baseline : finite_law in_square (perturbed 0).
Proof. apply finite_perturbed. rewrite Rabs_R0. lra. Qed.

(** * The gain *)

(** 1 in the candidate region O₂, and −1 in O₁. *)
Definition lean (p q : R) : R := (If O2 p q then 1 else 0) - (If O1 p q then 1 else 0).

Lemma best_gains e : perturbed e (on gft (1 / 4, 1 / 4)) = 1 / 12 + e / 6 /\
                     perturbed e (on gft (3 / 4, 3 / 4)) = 1 / 12 - e / 6.
Proof. unfold perturbed, on, gft. cbn. cases. lra. Qed.

Lemma allowed_gain e p q : Rabs e <= 1 / 24 -> ~ forbidden (p, q) ->
  perturbed e (on gft (p, q)) <=
  1 / 24 - e / 6 * lean p q - (1 / 96 - Rabs e / 4) * (If exploring p q then 1 else 0).
Proof.
  intros E allowed. assert (- Rabs e <= e <= Rabs e) by (split_Rabs; lra).
  assert (off : forall x, In x [1 / 2; 1 / 4; 3 / 4] -> ~ (p = x /\ q = x)).
  { intros x X [-> ->]. apply allowed, (in_map (fun x => (x, x)) _ _ X). }
  unfold perturbed, on, gft, lean, O1, O2, exploring. cbn.
  assert (p < 1 / 6 \/ 1 / 6 <= p < 1 / 4 \/ 1 / 4 <= p < 1 / 2 \/ 1 / 2 <= p < 2 / 3 \/
          2 / 3 <= p < 3 / 4 \/ 3 / 4 <= p) as [|[|[|[|[|]]]]] by lra;
    [| | specialize (off (1 / 4)) | specialize (off (1 / 2)) | | specialize (off (3 / 4))];
    try specialize (off ltac:(cbn; auto)); cases; lra.
Qed.

(** * The feedback *)

Lemma finite_seen e pq : Rabs e <= 1 / 8 -> finite_law (fun _ => True) (seen e pq).
Proof. intros H%finite_perturbed. now apply (finite_map H). Qed.

(** In X, a perturbation moves e from the signal [down] to the signal [up]. *)
Definition up pq := on two_bits pq (if holds (fst pq < 1 / 6) then (0, 1 / 4) else (3 / 4, 5 / 6)).
Definition down pq := on two_bits pq (if holds (5 / 6 < snd pq) then (3 / 4, 1) else
  (1 / 6, 1 / 4)).

Ltac decide_bits :=
  repeat match goal with |- context [holds ?c] =>
    first [rewrite (holds_true c) by lra | rewrite (holds_false c) by lra] end.

Definition telling pq : Prop := exploring (fst pq) (snd pq) /\ up pq <> down pq.

Lemma moved e pq g :
  seen e pq g = seen 0 pq g + If telling pq then e * (g (up pq) - g (down pq)) else 0.
Proof.
  transitivity (seen 0 pq g + If exploring (fst pq) (snd pq) then e * (g (up pq) - g (down pq)) else
    0).
  2: { unfold telling. destruct (classic (up pq = down pq)) as [->|]; branches; tauto || ring. }
  destruct pq as [p q]. unfold seen, perturbed, up, down, exploring, on, two_bits. cbn.
  destruct (holdsP (p < 1 / 6)), (holdsP (5 / 6 < q)); cbn; cases; decide_bits; lra.
Qed.

Lemma up_down pq : 1 / 8 <= mass 0 pq (up pq) /\ 1 / 8 <= mass 0 pq (down pq).
Proof.
  assert (atom : forall k, (k < 8)%nat ->
            1 / 8 <= mass 0 pq (on two_bits pq (fst (nth k (eight_point 0) (0, 0, 0))))).
  { intros k K. eapply Rle_trans, (term_le_sum 8 _ k), K.
    - do 8 (destruct k as [|k]; [cbn; rewrite branch_true by easy; lra|]). lia.
    - intros j J. do 8 (destruct j as [|j]; [cbn; branches; lra|]). lia. }
  unfold up, down. repeat split.
  - destruct holds; [apply (atom 0%nat) | apply (atom 7%nat)]; lia.
  - destruct holds; [apply (atom 3%nat) | apply (atom 4%nat)]; lia.
Qed.

(** The density of the perturbed feedback with respect to the baseline's. *)
Definition density e pq z : R :=
  1 + If telling pq
      then (If z = up pq then e / mass 0 pq (up pq) else 0) -
           (If z = down pq then e / mass 0 pq (down pq) else 0)
      else 0.

(** The divergence if both signals have probability 1/8. *)
Definition worst (e : R) : R := 1 / 8 * ln (1 / 8 / (1 / 8 + e)) + 1 / 8 * ln (1 / 8 / (1 / 8 - e)).

Lemma worst_small e :
  (Rabs e <= 1 / 12 -> worst e <= 12 * e ^ 2) /\ (Rabs e <= 1 / 24 -> worst e <= 9 * e ^ 2).
Proof.
  generalize (proj1 (claim_trade_claim4_divergence.proved e)). unfold worst.
  replace (1 / 8 + -1 * e) with (1 / 8 - e) by ring.
  replace (If e < 0 then -1 * e else e) with (Rabs e) by (branches; split_Rabs; lra). lra.
Qed.

Lemma ratio_to_mass a e : 1 / 8 <= a -> - (1 / 8) < e ->
  0 < 1 + e / a /\ a * - ln (1 + e / a) <= 1 / 8 * ln (1 / 8 / (1 / 8 + e)).
Proof.
  intros A E. replace (1 + e / a) with (/ (a / (a + e))) by (field; lra).
  assert (0 < a / (a + e)) by (apply Rdiv_lt_0_compat; lra). split; [now apply Rinv_0_lt_compat|].
  rewrite ln_Rinv, Ropp_involutive by trivial. apply claim_trade_claim4_monotone.proved. lra.
Qed.

Theorem one_round e pq : Rabs e < 1 / 8 ->
  (forall z, 0 < density e pq z) /\ (forall g, seen e pq g = tilt (seen 0 pq) (density e pq) g) /\
  forall c, 0 <= c -> worst e <= c ->
    divergence (seen 0 pq) (density e pq) <= c * If exploring (fst pq) (snd pq) then 1 else 0.
Proof.
  intros E. assert (H := finite_seen 0 pq ltac:(rewrite Rabs_R0; lra)).
  unfold divergence, tilt, density. destruct (classic (telling pq)) as [X|X].
  2: { repeat split; intros.
       - rewrite branch_false by trivial. lra.
       - rewrite moved, branch_false, Rplus_0_r by trivial. apply law_eq. intros.
         rewrite branch_false by trivial. ring.
       - apply (law_at_most H). intros. rewrite branch_false, Rplus_0_r, ln_1 by trivial.
         branches; lra. }
  destruct (up_down pq) as [U D]. assert (differ := proj2 X).
  destruct (ratio_to_mass _ e U) as [? gained], (ratio_to_mass _ (- e) D) as [? lost];
    try (split_Rabs; lra).
  assert (two : forall f a b g, f (up pq) = g (up pq) + a -> f (down pq) = g (down pq) + b ->
            (forall z, z <> up pq -> z <> down pq -> f z = g z) ->
            seen 0 pq f = seen 0 pq g + a * mass 0 pq (up pq) + b * mass 0 pq (down pq)).
  { intros f a b g A B rest. unfold mass. rewrite <- !(law_scale H), <- !(law_add H). apply law_eq.
    intros z. branches; subst; try congruence; rewrite ?A, ?B, 1?rest by trivial; try ring. }
  rewrite (branch_true _ _ _ (proj1 X)). repeat split.
  - intros z. rewrite (branch_true _ _ _ X). branches; try congruence; lra.
  - intros g. rewrite moved, (branch_true _ _ _ X). symmetry.
    rewrite (two _ (e / mass 0 pq (up pq) * g (up pq)) (- e / mass 0 pq (down pq) * g (down pq)) g);
      [field; lra | intros; branches; try congruence; lra..].
  - intros c _ C.
    rewrite (two _ (- ln (1 + e / mass 0 pq (up pq))) (- ln (1 + - e / mass 0 pq (down pq)))
      (fun _ => 0)).
    + rewrite (law_const H). unfold worst, Rminus in C. lra.
    + branches; try congruence. rewrite Rplus_0_l. do 2 f_equal. lra.
    + branches; try congruence. rewrite Rplus_0_l. do 2 f_equal. lra.
    + intros. branches; try congruence. replace (1 + (0 - 0)) with 1 by ring. rewrite ln_1. ring.
Qed.

Theorem equation_35_proved : equation_35.
Proof.
  intros e p q E term KL. destruct (one_round e (p, q) ltac:(lra)) as (positive & tilted & small).
  assert (H := finite_seen 0 (p, q) ltac:(rewrite Rabs_R0; lra)).
  assert (scaled : forall z, mass e (p, q) z = density e (p, q) z * mass 0 (p, q) z).
  { intros z. unfold mass. rewrite tilted, <- (law_scale H). apply (law_eq (seen 0 _)). intros y.
    branches; subst; ring. }
  assert (terms : forall z, term z = - ln (density e (p, q) z) * mass 0 (p, q) z).
  { intros z. unfold term. rewrite scaled. specialize (positive z).
    destruct (Req_dec (mass 0 (p, q) z) 0) as [->|]; [ring|].
    rewrite <- ln_Rinv, Rmult_comm by trivial. do 2 f_equal. field. lra. }
  assert (same : KL = divergence (seen 0 (p, q)) (density e (p, q))).
  { unfold KL. rewrite !terms. unfold mass. rewrite <- !(law_scale H), <- !(law_add H).
    apply (law_eq (seen 0 _)). intros [[] []]; branches; try congruence; ring. }
  destruct (worst_small e) as [wide narrow]. assert (square := pow2_ge_0 e). repeat split.
  - intros z. rewrite scaled. specialize (positive z). nra.
  - intros outside. unfold KL. rewrite !terms. unfold density.
    rewrite !(branch_false (telling _)), Rplus_0_r, ln_1 by now intros []. ring.
  - generalize (small (12 * e ^ 2)). rewrite same. branches; lra.
  - generalize (small (9 * e ^ 2)). rewrite same. branches; lra.
Qed.
