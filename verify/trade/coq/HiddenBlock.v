(** Theorem 4 and its steps, on the repaired sets. *)

From Gamecert Require Import Analysis RandomShift.
From Gamecert Require claim_trade_thm4_parameters_repaired.

Lemma tiles_positive n m wide narrow : tiles n m wide narrow ->
  (0 < n)%nat /\ (0 < m)%nat /\ 0 < narrow /\ INR (n * m) * narrow = 1.
Proof.
  intros [N <-]. rewrite mult_INR. generalize (pos_INR n) (pos_INR m). intros.
  assert (0 < INR m * narrow) by nra. assert (0 < narrow) by nra.
  repeat split; try apply (INR_lt 0); cbn [INR]; nra.
Qed.

Lemma set_sum rule n m wide narrow i f : tiles n m wide narrow ->
  hidden_set rule n m wide narrow i f =
  narrow * sum (n * m) (fun j => f (rule (INR i) (INR j) wide narrow)).
Proof.
  intros (_ & _ & ? & last)%tiles_positive. unfold hidden_set, average.
  rewrite <- (Rmult_1_l (sum _ _)), <- last at 1. field. nra.
Qed.

Theorem equation_7_proved : equation_7.
Proof.
  intros rule n m wide narrow i p T kind tiled I P.
  destruct (tiles_positive _ _ _ _ tiled) as (_ & M & N & _).
  assert (F := finite_map (finite_average (n * m) ltac:(nia)) (fun _ => True)
                 (fun j => rule (INR i) (INR j) wide narrow) (fun _ _ => Logic.I)).
  rewrite (total_iid (D := hidden_set rule n m wide narrow i) _ _ _ _ F), set_sum by trivial.
  apply Rmult_le_compat_l, Rmult_le_compat_l; [apply pos_INR | lra |].
  eapply Rle_trans, (term_le_sum _ _ (i * m)); [| intros; unfold on, gft; branches; lra | nia].
  destruct tiled as [_ <-]. cbn beta. rewrite mult_INR.
  destruct kind as [-> | ->]; unfold on, gft; cbn [printed_pair repaired_pair fst snd]; cases; lra.
Qed.

Section Sets.
  Variables (n m : nat) (wide narrow : R).
  Hypothesis tiled : tiles n m wide narrow.
  Set Default Proof Using "All".

  (** Where cell j starts. *)
  Let edge j := INR j * narrow.
  Notation hidden_pair i j := (repaired_pair (INR i) (INR j) wide narrow).
  Notation hidden_set := (hidden_set repaired_pair n m wide narrow).

  Let some : (0 < n)%nat := proj1 (tiles_positive _ _ _ _ tiled).
  Let cells : (0 < m)%nat := proj1 (proj2 (tiles_positive _ _ _ _ tiled)).

  Lemma widths : 0 < narrow /\ edge m = wide /\ edge (n * m) = 1.
  Proof. generalize (tiles_positive _ _ _ _ tiled) (proj2 tiled). tauto. Qed.

  Lemma edge_lt a b : (a < b)%nat -> edge a < edge b.
  Proof. intros ?%lt_INR. apply Rmult_lt_compat_r; [apply widths | trivial]. Qed.

  Lemma edge_le a b : (a <= b)%nat -> edge a <= edge b.
  Proof. intros ?%le_INR. apply Rmult_le_compat_r; [left; apply widths | trivial]. Qed.

  Lemma edge_add a b : edge (a + b) = edge a + edge b.
  Proof. unfold edge. rewrite plus_INR. ring. Qed.

  Definition right_end i j : nat :=
    if j =? i * m then j + m else if ((i * m <? j) && (j <? i * m + m))%bool then j else j + 1.

  Lemma pair_edges i j : hidden_pair i j = (edge j, edge (right_end i j)).
  Proof.
    unfold repaired_pair, right_end. fold (edge j).
    destruct widths as (_ & width & _). rewrite <- width.
    replace (INR i * edge m) with (edge (i * m)) by (unfold edge; rewrite mult_INR; ring).
    replace ((INR i + 1) * edge m) with (edge (i * m + m))
      by (unfold edge; rewrite plus_INR, (mult_INR i); ring).
    assert (one : edge 1 = narrow) by apply Rmult_1_l. f_equal.
    destruct (Nat.eqb_spec j (i * m)) as [->|]; [rewrite edge_add; cases; lra|].
    destruct (Nat.ltb_spec (i * m) j) as [A%edge_lt|].
    - destruct (Nat.ltb_spec j (i * m + m)) as [B%edge_lt|B%edge_le]; cbn [andb];
        rewrite ?(edge_add j); cases; lra.
    - assert (A := edge_lt j (i * m) ltac:(lia)). cbn [andb]. rewrite (edge_add j). cases; lra.
  Qed.

  Lemma pair_square i j : (i < n)%nat -> (j < n * m)%nat -> in_square (hidden_pair i j).
  Proof.
    intros I J. rewrite pair_edges. destruct widths as (_ & _ & last).
    assert (H : forall a, (a <= n * m)%nat -> in_unit (edge a)).
    { intros a A%edge_le. generalize (edge_le 0 a ltac:(lia)). unfold in_unit, edge at 1. cbn. lra.
      }
    split; apply H; [lia|]. unfold right_end.
    destruct (Nat.eqb_spec j (i * m)); [nia | destruct andb; lia].
  Qed.

  Lemma finite_set i : (i < n)%nat -> finite_law in_square (hidden_set i).
  Proof. intros I. apply (finite_map (finite_average (n * m) ltac:(nia))). intros.
    now apply pair_square. Qed.

  (** A price in cell k trades with one pair, the [trader]. *)
  Lemma in_cell i j k p : edge k < p < edge (S k) ->
    let trader := if i =? k / m then (i * m)%nat else k in
    on gft (p, p) (hidden_pair i j) =
      (if j =? trader then narrow + (if i =? k / m then edge m - narrow else 0) else 0) /\
    forall g, g (on two_bits (p, p) (hidden_pair i j)) =
      g (j <=? k, k <? j) + (if j =? trader then g (true, true) - g (true, false) else 0).
  Proof.
    intros P trader. rewrite pair_edges. unfold on, two_bits, gft. cbn [fst snd].
    assert (side : forall a, (a <= k)%nat /\ edge a < p \/ (k < a)%nat /\ p < edge a).
    { intros a. destruct (le_lt_dec a k) as [A|A]; [left | right]; generalize (edge_le _ _ A);
        intuition lra. }
    assert (block : i = (k / m)%nat <-> (i * m <= k < i * m + m)%nat).
    { generalize (Nat.div_mod k m) (Nat.mod_upper_bound k m). nia. }
    assert (trades : j = trader <-> (j <= k < right_end i j)%nat).
    { unfold trader, right_end. destruct (Nat.eqb_spec i (k / m)), (Nat.eqb_spec j (i * m)),
        (Nat.ltb_spec (i * m) j), (Nat.ltb_spec j (i * m + m)); cbn [andb]; lia. }
    assert (j <= right_end i j)%nat by (unfold right_end; case (_ && _)%bool, (j =? _); lia).
    assert (gain : j = trader ->
              edge (right_end i j) - edge j = narrow + if i =? k / m then edge m - narrow else 0).
    { assert (edge 1 = narrow) by apply Rmult_1_l. unfold trader, right_end.
      destruct (Nat.eqb_spec i (k / m)), (Nat.eqb_spec j (i * m)), (Nat.ltb_spec (i * m) j),
        (Nat.ltb_spec j (i * m + m)); cbn [andb]; intros; try lia; rewrite edge_add; lra. }
    clear block. destruct (side j) as [[]|[]], (side (right_end i j)) as [[]|[]],
      (Nat.eqb_spec j trader), (Nat.leb_spec j k), (Nat.ltb_spec k j); try lia;
      (split; [cases; auto | intros g; do 2 case holdsP; intros; lra]).
  Qed.

  Lemma trader_lt i k : (i < n -> k < n * m -> (if i =? k / m then i * m else k) < n * m)%nat.
  Proof. intros. destruct (_ =? _); nia. Qed.

  Lemma cell_feedback i k p g : (i < n)%nat -> (k < n * m)%nat -> edge k < p < edge (S k) ->
    hidden_set i (fun sb => g (on two_bits (p, p) sb)) =
    (g (true, true) + INR k * g (true, false) + INR (n * m - S k) * g (false, true)) / INR (n * m).
  Proof.
    intros I K P. unfold TradeSteps.hidden_set, average. f_equal.
    rewrite (sum_ext _ _ _ (fun j _ => proj2 (in_cell i j k p P) g)), sum_add, sum_single
      by now apply trader_lt.
    replace (n * m)%nat with (S k + (n * m - S k))%nat at 1 by lia.
    rewrite sum_join, (sum_ext (S k) _ (fun _ => g (true, false))),
      (sum_ext (_ - _) _ (fun _ => g (false, true))), !sum_const, S_INR; [ring | |];
      intros j ?; case Nat.leb_spec; case Nat.ltb_spec; trivial; lia.
  Qed.

  Definition grid : list R := table (S (n * m)) edge.

  Lemma between_edges p : ~ In p grid ->
    p < 0 \/ 1 < p \/ exists k, (k < n * m)%nat /\ edge k < p < edge (S k).
  Proof.
    intros off. destruct widths as (_ & _ & <-).
    assert (H : forall k, (k <= n * m)%nat -> edge k <> p).
    { intros k K <-. apply off, in_map, in_seq. lia. }
    revert H. generalize (n * m)%nat as N. induction N as [|N IH]; intros H.
    - generalize (H O (le_n _)). unfold edge. cbn. intros. rewrite <- or_assoc. left. lra.
    - destruct IH as [|[|(k & ? & ?)]]; auto; [|do 2 right; exists k; auto].
      destruct (Rtotal_order (edge (S N)) p) as [|[[]%H|]]; auto. do 2 right. exists N. auto.
  Qed.

  (** Off the grid, a price learns nothing about i, and so gains little. *)
  Lemma one_round p : ~ In p grid ->
    sum n (fun i => hidden_set i (on gft (p, p))) <=
      narrow * (INR n * narrow + (edge m - narrow)) /\
    forall i g, (i < n)%nat -> hidden_set i (fun sb => g (on two_bits (p, p) sb)) =
                               hidden_set O (fun sb => g (on two_bits (p, p) sb)).
  Proof.
    intros [outside | (k & K & P)]%between_edges%or_assoc.
    - split.
      + apply Rle_trans with (sum n (fun _ => 0)).
        * apply sum_le. intros i I%finite_set. apply (law_at_most I). intros sb [[] []].
          unfold on, gft. cbn. cases; lra.
        * rewrite sum_const. generalize (edge_le 1 m ltac:(lia)) (proj1 widths) (pos_INR n).
          unfold edge at 1. cbn [INR]. intros. rewrite Rmult_0_r. apply Rmult_le_pos; nra.
      + intros i g I. enough (H : forall i, (i < n)%nat ->
          hidden_set i (fun sb => g (on two_bits (p, p) sb)) = g (holds (1 < p), holds (p < 0)))
          by now rewrite !H.
        intros a A%finite_set. rewrite <- (law_const A (g _)). apply (law_ext A). intros sb [[] []].
        unfold on, two_bits. cbn. do 2 f_equal; do 2 case holdsP; trivial; lra.
    - assert (block : (k / m < n)%nat) by (generalize (Nat.div_mod k m); nia).
      split.
      + rewrite <- (sum_single n (k / m) (edge m - narrow)), <- sum_const, <- sum_add, <- sum_scale
          by trivial.
        right. apply sum_ext. intros i I.
        rewrite (set_sum _ _ _ _ _ _ _ tiled),
          (sum_ext _ _ _ (fun j _ => proj1 (in_cell i j k p P))), sum_single;
          auto using trader_lt.
      + intros i g I. now rewrite !(cell_feedback _ k).
  Qed.

  Definition blind (pq : R * R) : Prop := snd pq = fst pq /\ ~ In (fst pq) grid.

  Lemma off_grid_blind pq : off_grid narrow pq -> blind pq.
  Proof. intros [same off]. split; trivial. intros (k & E & _)%in_map_iff. now apply (off k). Qed.

  Lemma same_histories i T : (i < n)%nat -> forall l f, (forall h, blind (l h)) ->
    iid (hidden_set i) T (fun v => f (history two_bits l v T)) =
    iid (hidden_set O) T (fun v => f (history two_bits l v T)).
  Proof.
    intros I. induction T; intros l f L; [easy|]. rewrite !(history_iid two_bits). cbn zeta.
    rewrite (law_eq (hidden_set i) _ _ (fun sb => IHT (after l (on two_bits (l []) sb))
               (fun h => f (on two_bits (l []) sb :: h)) (fun h => L _))).
    destruct (L []) as [same off], (l []) as [p q]. cbn in same, off. subst q.
    apply (proj2 (one_round p off) i
      (fun z => iid (hidden_set O) T (fun v => f (z :: history two_bits (after l z) v T))) I).
  Qed.

  Lemma all_sets T : forall l, posts T blind l ->
    sum n (fun i => iid (hidden_set i) T (earned two_bits gft l)) <=
    INR T * (narrow * (INR n * narrow + (edge m - narrow))).
  Proof.
    induction T; intros l; [cbn; rewrite sum_const; lra|]. intros [[same off] later]%posts_first.
    rewrite (sum_ext _ _ _ (fun i I => earned_iid two_bits gft l T (finite_set i I))).
    rewrite sum_add, S_INR, Rmult_plus_distr_r, Rmult_1_l, Rplus_comm.
    destruct (l []) as [p q]. cbn in same, off. subst q. destruct (one_round p off) as [gain alike].
    apply Rplus_le_compat; trivial.
    rewrite (sum_ext _ _ _ (fun i =>
      alike i (fun z => iid (hidden_set i) T (earned two_bits gft (after l z))))).
    rewrite <- (law_sum (finite_set O some)). apply (law_at_most (finite_set O some)). auto.
  Qed.

  Lemma mean_set T l : posts T blind l ->
    average n (fun i => iid (hidden_set i) T (earned two_bits gft l)) <=
    INR T * (narrow * (wide ^ 2 + (1 - wide) * narrow)).
  Proof.
    intros gain%all_sets. destruct widths as (_ & width & _). rewrite width in gain.
    assert (N := lt_0_INR _ some). apply Rmult_le_reg_r with (INR n); trivial. unfold average.
    replace wide with (1 / INR n) at 3 4 by (rewrite <- (proj1 tiled); field; lra).
    set (s := sum n _) in *. replace (s / INR n * INR n) with s by (field; lra).
    eapply Rle_trans; [exact gain|]. right.
    replace wide with (1 / INR n) by (rewrite <- (proj1 tiled); field; lra). field. lra.
  Qed.

  Lemma hidden_bound alpha T : 0 <= alpha -> minimax_at_least two_bits one_price gft alpha T
    (INR T * (narrow * wide - alpha * narrow * (wide ^ 2 + (1 - wide) * narrow)) / 2).
  Proof.
    intros A. assert (F := finite_average n some).
    pose (set i (f : sequence * R -> R) := iid (hidden_set i) T (fun v => f (v, INR i * wide))).
    assert (W : 0 < wide) by (generalize (proj1 tiled) (pos_INR n); nra).
    apply (shift_bound _ (fun pq => snd pq = fst pq) grid (fun f => average n (fun i => set i f)));
      trivial.
    - apply (finite_bind F _ set). intros i I.
      apply (finite_map (finite_iid _ _ T (finite_set i I))).
      intros v V. split; [exact V|]. generalize (proj1 tiled) (pos_INR i) (lt_INR _ _ I).
      split; cbn; nra.
    - intros u pq [_ same]. cbn. now rewrite same.
    - intros l gain%mean_set. eapply Rle_trans, (law_le F
        (fun i => INR T * (narrow * wide) - alpha * iid (hidden_set i) T (earned two_bits gft l))).
      + linear F. apply (Rmult_le_compat_l _ _ _ A) in gain. lra.
      + intros i I. unfold set, regret. cbn [fst snd]. linear (finite_iid _ _ T (finite_set i I)).
        apply Rplus_le_compat_r, equation_7_proved; auto. lra.
  Qed.
End Sets.

Theorem feedback_law_proved : feedback_law.
Proof. intros n m wide narrow i k p g tiled. now apply cell_feedback. Qed.

Theorem hiding_proved : hiding.
Proof.
  intros n m wide narrow i l T f tiled I L. apply same_histories; eauto using off_grid_blind.
Qed.

Theorem equation_8_proved : equation_8.
Proof.
  intros n m wide narrow l T tiled L. apply mean_set; trivial. intros h _.
  eauto using off_grid_blind.
Qed.

Theorem theorem_4_proved : theorem_4.
Proof.
  intros alpha T A.
  assert (exists n, (2 <= n)%nat /\ 2 * alpha - 1 / 2 <= INR n <= 2 * alpha + 1 / 2) as
    (n & N & near).
  { assert (near : 2 * alpha - 1 / 2 <= block_count alpha <= 2 * alpha + 1 / 2)
      by (unfold block_count; generalize (floor_bounds (2 * alpha + 1 / 2)); lra).
    unfold block_count, floor in near. set (z := Int_part _) in near.
    assert (1 < z)%Z by (apply lt_IZR; lra). exists (Z.to_nat z).
    rewrite INR_IZR_INZ, Z2Nat.id by lia. split; [lia | trivial]. }
  assert (whole : INR n = 2 \/ 3 <= INR n).
  { destruct N as [|k K%le_n_S%le_INR]; [left | right]; cbn -[INR] in *; cbn [INR] in *; lra. }
  destruct (proj1 (claim_trade_thm4_parameters_repaired.proved alpha (INR n)) ltac:(lra))
    as (_ & _ & enough).
  assert (tiled : tiles n (2 * n) (fst (repaired_widths (INR n))) (snd (repaired_widths (INR n)))).
  { unfold tiles. rewrite mult_INR. cbn. split; field; lra. }
  eapply minimax_weaken; [apply (hidden_bound _ _ _ _ tiled); lra|]. cbn [repaired_widths fst snd].
  replace (INR T / (128 * alpha ^ 3)) with (INR T * (1 / (64 * alpha ^ 3)) / 2) by (field; lra).
  apply (Rmult_le_compat_l _ _ _ (pos_INR T)) in enough. lra.
Qed.
