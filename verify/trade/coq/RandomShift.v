(** A random shift hides finitely many prices from any learner, and halves the regret.

    The shift is one of M equally spaced draws. A strategy has finitely many prices, so it finds a
    hidden one for only a share of the draws, which falls to 0 as M grows. *)

From Gamecert Require Export Rounds.
From Gamecert Require AdversaryRuns.

Definition unshift (u : R) (pq : R * R) := (unshift_price (fst pq) u, unshift_price (snd pq) u).

Lemma shifted_round u pq sb : let moved := (shift_value (fst sb) u, shift_value (snd sb) u) in
  on gft pq moved = / 2 * on gft (unshift u pq) sb /\
  on two_bits pq moved = on two_bits (unshift u pq) sb.
Proof.
  unfold on, gft, two_bits, unshift, unshift_price, shift_value. cbn. split; [cases; lra|].
  f_equal; do 2 case holdsP; trivial; lra.
Qed.

Lemma shifted_regret u alpha p v : forall l,
  regret two_bits gft alpha l (shift_pairs u v, shift_value p u) =
  / 2 * regret two_bits gft alpha (fun h => unshift u (l h)) (v, p).
Proof.
  unfold regret. cbn [fst snd]. induction v as [|sb v IH]; intros l; [cbn; ring|].
  cbn [shift_pairs map]. fold (shift_pairs u v). rewrite !total_first, !earned_first.
  destruct (shifted_round u (l []) sb) as [-> ->].
  rewrite (proj1 (shifted_round u (shift_value p u, shift_value p u) sb)).
  replace (unshift u (shift_value p u, shift_value p u)) with (p, p)
    by (unfold unshift, unshift_price, shift_value; cbn; f_equal; lra).
  specialize (IH (after l (on two_bits (unshift u (l [])) sb))). unfold after in *. lra.
Qed.

Lemma shifted_instance T u vp : in_unit u -> is_instance T vp ->
  is_instance T (shift_pairs u (fst vp), shift_value (snd vp) u).
Proof.
  intros U [[<- V] P]. unfold shift_pairs, shift_value, in_unit in *. repeat split; cbn; try lra.
  - apply map_keeps_length.
  - apply Forall_map. revert V. apply Forall_impl. unfold in_unit. cbn. intros. lra.
Qed.

Lemma few_histories T : exists all, forall h : list (bool * bool), (length h < T)%nat -> In h all.
Proof.
  induction T as [|T [all H]]; [now exists []|].
  exists ([] :: flat_map (fun z => map (cons z) all) (list_prod [true; false] [true; false])).
  intros [|z h] short; [now left | right]. apply in_flat_map. exists z.
  split; [destruct z as [[] []]; cbn; auto | apply in_map, H; cbn in short; lia].
Qed.

Lemma few_hits step M (bad : list R) : 0 < step ->
  sum M (fun m => If In (INR m * step) bad then 1 else 0) <= INR (length bad).
Proof.
  intros S. induction bad as [|x bad IH].
  - rewrite sum_zero; [cbn; lra | intros; now apply branch_false].
  - assert (one : forall n, sum n (fun m => If x = INR m * step then 1 else 0) <=
                            If x < INR n * step then 1 else 0).
    { induction n as [|n H]; cbn [sum]; [|revert H; rewrite S_INR]; branches; lra. }
    cbn [length]. rewrite S_INR. eapply Rle_trans, Rplus_le_compat; [| exact IH |].
    2: eapply Rle_trans; [apply (one M) | branches; lra].
    rewrite <- sum_add. apply sum_le. intros m _. cbn [In]. branches; try lra. tauto.
Qed.

Lemma large_multiple a b : 0 < a -> exists n, b < INR n * a.
Proof.
  intros A. exists (Z.abs_nat (up (b / a))). rewrite INR_IZR_INZ, Nat2Z.inj_abs_nat, abs_IZR.
  assert (b / a * a = b) by (field; lra).
  generalize (archimed (b / a)) (Rle_abs (IZR (up (b / a)))).
  nra.
Qed.

Theorem shift_bound (allowed shape : R * R -> Prop) hidden D alpha c T :
  0 <= alpha -> finite_law (is_instance T) D -> (forall u pq, allowed pq -> shape (unshift u pq)) ->
  (forall l, posts T (fun pq => shape pq /\ ~ In (fst pq) hidden) l ->
     c <= D (regret two_bits gft alpha l)) ->
  minimax_at_least two_bits allowed gft alpha T (c / 2).
Proof.
  intros A H shaped hard. apply minimax_limit. intros b less.
  destruct (few_histories T) as [histories all]. pose (guesses := list_prod histories hidden).
  pose (loss := (Rabs c + alpha * INR T) / 2).
  assert (L : 0 <= loss) by (unfold loss; generalize (Rabs_pos c) (pos_INR T); nra).
  destruct (large_multiple (c / 2 - b) (loss * INR (length guesses))) as [M large]; [lra|].
  assert (P : 0 < INR M) by (generalize (pos_INR (length guesses)); nra).
  assert (step := Rinv_0_lt_compat _ P). assert (one : INR M * / INR M = 1) by (field; lra).
  pose (shifted m (f : sequence * R -> R) := let u := INR m * / INR M in
          D (fun vp => f (shift_pairs u (fst vp), shift_value (snd vp) u))).
  apply yao_regret with (D := fun f => average M (fun m => shifted m f)); [apply gft_value | |].
  - apply (finite_bind (finite_average M (INR_lt 0 M P)) _ shifted). intros m less_M%lt_INR.
    apply (finite_map H). intros vp. apply shifted_instance. generalize (pos_INR m). split; nra.
  - intros l legal. pose (bad := map (fun hx => 2 * fst (l (fst hx)) - snd hx) guesses).
    assert (each : forall m, c / 2 - loss * (If In (INR m * / INR M) bad then 1 else 0) <=
                             shifted m (regret two_bits gft alpha l)).
    { intros m. unfold shifted. set (u := INR m * / INR M). cbn zeta.
      rewrite (law_eq D _ (fun vp => / 2 * regret two_bits gft alpha (fun h =>
        unshift u (l h)) vp)),
        (law_scale H) by (intros []; apply shifted_regret).
      set (mean := D _). branches.
      - enough (- alpha * INR T <= mean) by (unfold loss; generalize (Rle_abs c); lra).
        apply (law_at_least H). intros [v p] [V _]. unfold regret. cbn [fst snd] in *.
        generalize (total_between _ _ _ p p gft_value V)
          (earned_between two_bits _ (fun h => unshift u (l h)) _ _ gft_value V). nra.
      - enough (c <= mean) by lra. apply hard. intros h short%all. split; [auto|]. intros found.
        apply H0, in_map_iff. exists (h, fst (unshift u (l h))).
        split; [cbn; unfold unshift_price; ring | now apply in_prod]. }
    assert (total := sum_le M _ _ (fun m _ => each m)).
    rewrite sum_minus, sum_const, sum_scale in total.
    assert (few := few_hits _ M bad step). unfold bad at 2 in few. rewrite map_keeps_length in few.
    apply (Rmult_le_compat_l _ _ _ L) in few. apply Rmult_le_reg_l with (INR M); trivial.
    unfold average. set (s := sum M (fun m => shifted m _)) in *.
    replace (INR M * (s / INR M)) with s by (field; lra). lra.
Qed.
