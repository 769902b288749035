(** Theorem 4, on the repaired sets. *)

From Gamecert Require Import Analysis RandomShift.
From Gamecert Require claim_trade_thm4_parameters_repaired.

Section Sets.
  Variable n : nat.
  Hypothesis some : (0 < n)%nat.

  (** n blocks of m cells. [edge j] is where cell j starts. *)
  Let m := (2 * n)%nat.
  Let narrow := 1 / (2 * INR n ^ 2).
  Let edge j := INR j * narrow.

  Lemma widths : 0 < narrow /\ edge m = 1 / INR n /\ edge (n * m) = 1.
  Proof.
    apply lt_0_INR in some. unfold edge, narrow, m. rewrite !mult_INR. cbn [INR].
    repeat split; [apply Rdiv_lt_0_compat; nra | field; lra..].
  Qed.

  Lemma edge_lt a b : (a < b)%nat -> edge a < edge b.
  Proof. intros ?%lt_INR. apply Rmult_lt_compat_r; [apply widths | trivial]. Qed.

  Lemma edge_le a b : (a <= b)%nat -> edge a <= edge b.
  Proof. intros ?%le_INR. apply Rmult_le_compat_r; [left; apply widths | trivial]. Qed.

  Lemma edge_add a b : edge (a + b) = edge a + edge b.
  Proof. unfold edge. rewrite plus_INR. ring. Qed.

  Definition right_end i j : nat :=
    if j =? i * m then j + m else if ((i * m <? j) && (j <? i * m + m))%bool then j else j + 1.

  Lemma pair_edges i j : hidden_pair n i j = (edge j, edge (right_end i j)).
  Proof.
    unfold hidden_pair, repaired_widths, repaired_pair, right_end. fold narrow. fold (edge j).
    destruct widths as (_ & <- & _).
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

  Lemma pair_square i j : (i < n)%nat -> (j < n * m)%nat -> in_square (hidden_pair n i j).
  Proof.
    intros I J. rewrite pair_edges. destruct widths as (_ & _ & last).
    assert (H : forall a, (a <= n * m)%nat -> in_unit (edge a)).
    { intros a A%edge_le. generalize (edge_le 0 a ltac:(lia)). unfold in_unit, edge at 1. cbn. lra. }
    split; apply H; [lia|]. unfold right_end.
    destruct (Nat.eqb_spec j (i * m)); [nia | destruct andb; lia].
  Qed.

  Definition hidden_set i : law (R * R) := fun f => average (n * m) (fun j => f (hidden_pair n i j)).

  Lemma finite_set i : (i < n)%nat -> finite_law in_square (hidden_set i).
  Proof. intros I. apply (finite_map (finite_average (n * m) ltac:(nia))). intros. now apply pair_square. Qed.

  Lemma set_sum i f : hidden_set i f = narrow * sum (n * m) (fun j => f (hidden_pair n i j)).
  Proof.
    destruct widths as (_ & _ & last). unfold hidden_set, average, edge in *.
    rewrite <- (Rmult_1_l (sum _ _)), <- last at 1. field. nra.
  Qed.

  (** A price in cell k trades with one pair, the [trader]. *)
  Lemma in_cell i j k p : edge k < p < edge (S k) ->
    let trader := if i =? k / m then (i * m)%nat else k in
    on gft (p, p) (hidden_pair n i j) =
      (if j =? trader then narrow + (if i =? k / m then edge m - narrow else 0) else 0) /\
    forall g, g (on two_bits (p, p) (hidden_pair n i j)) =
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

  Definition grid : list R := table (S (n * m)) edge.

  Lemma off_grid p : ~ In p grid ->
    p < 0 \/ 1 < p \/ exists k, (k < n * m)%nat /\ edge k < p < edge (S k).
  Proof.
    intros off. destruct widths as (_ & _ & <-).
    assert (H : forall k, (k <= n * m)%nat -> edge k <> p).
    { intros k K <-. apply off, in_map, in_seq. lia. }
    clear off. induction (n * m)%nat as [|N IH].
    - generalize (H O (le_n _)). unfold edge. cbn. intros. rewrite <- or_assoc. left. lra.
    - destruct IH as [|[|(k & ? & ?)]]; auto; [|do 2 right; exists k; auto].
      destruct (Rtotal_order (edge (S N)) p) as [|[[]%H|]]; auto. do 2 right. exists N. auto.
  Qed.

  (** Off the grid, a price learns nothing about i, and so gains little. *)
  Lemma one_round p : ~ In p grid ->
    sum n (fun i => hidden_set i (on gft (p, p))) <= narrow * (INR n * narrow + (edge m - narrow)) /\
    forall i g, (i < n)%nat -> hidden_set i (fun sb => g (on two_bits (p, p) sb)) =
                               hidden_set O (fun sb => g (on two_bits (p, p) sb)).
  Proof.
    intros [outside | (k & K & P)]%off_grid%or_assoc.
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
    - assert (block : (k / m < n)%nat) by (apply Nat.div_lt_upper_bound; lia).
      assert (trader : forall i, (i < n)%nat -> ((if i =? k / m then i * m else k) < n * m)%nat).
      { intros. destruct (_ =? _); nia. }
      split.
      + rewrite <- (sum_single n (k / m) (edge m - narrow)), <- sum_const, <- sum_add, <- sum_scale
          by trivial.
        right. apply sum_ext. intros i I.
        rewrite set_sum, (sum_ext _ _ _ (fun j _ => proj1 (in_cell i j k p P))), sum_single; auto.
      + intros i g I. rewrite !set_sum, (sum_ext _ _ _ (fun j _ => proj2 (in_cell i j k p P) g)),
          (sum_ext _ _ _ (fun j _ => proj2 (in_cell O j k p P) g)), !sum_add, !sum_single; auto.
  Qed.

  Lemma equation_8 T : forall l, posts T (fun pq => snd pq = fst pq /\ ~ In (fst pq) grid) l ->
    sum n (fun i => iid (hidden_set i) T (earned two_bits gft l)) <=
    INR T * (narrow * (INR n * narrow + (edge m - narrow))).
  Proof.
    induction T; intros l; [cbn; rewrite sum_const; lra|]. intros [[same off] later]%posts_first.
    rewrite (sum_ext _ _ _ (fun i I => earned_iid two_bits gft l T (finite_set i I))).
    rewrite sum_add, S_INR, Rmult_plus_distr_r, Rmult_1_l, Rplus_comm.
    destruct (l []) as [p q]. cbn in same, off. subst q. destruct (one_round p off) as [gain blind].
    apply Rplus_le_compat; trivial.
    rewrite (sum_ext _ _ _ (fun i =>
      blind i (fun z => iid (hidden_set i) T (earned two_bits gft (after l z))))).
    rewrite <- (law_sum (finite_set O some)). apply (law_at_most (finite_set O some)). auto.
  Qed.

  Lemma equation_7 i T : (i < n)%nat -> in_unit (edge (i * m)) /\
    INR T * (narrow * edge m) <= iid (hidden_set i) T (total gft (edge (i * m)) (edge (i * m))).
  Proof.
    intros I. assert (J : (i * m < n * m)%nat) by nia. split.
    - generalize (proj1 (pair_square i _ I J)). now rewrite pair_edges.
    - rewrite (total_iid _ _ _ _ (finite_set i I)), set_sum.
      apply Rmult_le_compat_l, Rmult_le_compat_l; [apply pos_INR | left; apply widths |].
      eapply Rle_trans, (term_le_sum _ _ _), J; [|intros; unfold on, gft; branches; lra].
      cbn beta. rewrite pair_edges. unfold right_end, on, gft. rewrite Nat.eqb_refl, edge_add.
      cbn [fst snd]. generalize (edge_le 0 m ltac:(lia)). unfold edge at 1. cbn [INR]. cases; lra.
  Qed.

  Lemma hidden_bound alpha T : 0 <= alpha -> let wide := 1 / INR n in
    minimax_at_least two_bits one_price gft alpha T
      (INR T * (narrow * wide - alpha * narrow * (wide ^ 2 + (1 - wide) * narrow)) / 2).
  Proof.
    intros A wide. assert (F := finite_average n some). assert (N := lt_0_INR _ some).
    pose (set i (f : sequence * R -> R) := iid (hidden_set i) T (fun v => f (v, edge (i * m)))).
    apply (shift_bound _ (fun pq => snd pq = fst pq) grid (fun f => average n (fun i => set i f)));
      trivial.
    - apply (finite_bind F _ set). intros i I. apply (finite_map (finite_iid _ _ T (finite_set i I))).
      intros v V. split; [exact V | now apply (equation_7 i T)].
    - intros u pq [_ same]. cbn. now rewrite same.
    - intros l gain%equation_8. eapply Rle_trans, (law_le F
        (fun i => INR T * (narrow * edge m) - alpha * iid (hidden_set i) T (earned two_bits gft l))).
      + linear F. unfold average. destruct widths as (_ & width & _). rewrite width in *.
        apply (Rmult_le_compat_l (alpha * / INR n)) in gain;
          [|auto using Rmult_le_pos, Rlt_le, Rinv_0_lt_compat].
        set (s := sum n _) in *. unfold wide. revert gain.
        replace (alpha * / INR n * (INR T * (narrow * (INR n * narrow + (1 / INR n - narrow)))))
          with (INR T * alpha * narrow * ((1 / INR n) ^ 2 + (1 - 1 / INR n) * narrow))
          by (field; lra). lra.
      + intros i I. unfold set, regret. cbn [fst snd]. linear (finite_iid _ _ T (finite_set i I)).
        apply Rplus_le_compat_r. now apply equation_7.
  Qed.
End Sets.

Theorem theorem_4_proved : theorem_4.
Proof.
  intros alpha T A.
  assert (exists n, (2 <= n)%nat /\ 2 * alpha - 1 / 2 <= INR n <= 2 * alpha + 1 / 2) as (n & N & near).
  { assert (near : 2 * alpha - 1 / 2 <= block_count alpha <= 2 * alpha + 1 / 2)
      by (unfold block_count; generalize (floor_bounds (2 * alpha + 1 / 2)); lra).
    unfold block_count, floor in near. set (z := Int_part _) in near.
    assert (1 < z)%Z by (apply lt_IZR; lra). exists (Z.to_nat z).
    rewrite INR_IZR_INZ, Z2Nat.id by lia. split; [lia | trivial]. }
  assert (whole : INR n = 2 \/ 3 <= INR n).
  { destruct N as [|k K%le_n_S%le_INR]; [left | right]; cbn -[INR] in *; cbn [INR] in *; lra. }
  destruct (proj1 (claim_trade_thm4_parameters_repaired.proved alpha (INR n)) ltac:(lra))
    as (_ & _ & enough).
  eapply minimax_weaken; [apply (hidden_bound n); [lia | lra]|].
  replace (INR T / (128 * alpha ^ 3)) with (INR T * (1 / (64 * alpha ^ 3)) / 2) by (field; lra).
  apply (Rmult_le_compat_l _ _ _ (pos_INR T)) in enough. lra.
Qed.
