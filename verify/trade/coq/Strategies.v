(** Checks a learner and an adversary that meet at the minimax regret, in exact fractions. *)

From Gamecert Require Import Lotteries.

Local Notation id := Datatypes.id.

Definition mask := list bool.
Definition mask_dec := list_eq_dec Bool.bool_dec.

Section Strategies.
  Variable v : setting.
  Local Notation m := (length (points v)).
  Local Notation s k := (fst (point v k)).
  Local Notation b k := (snd (point v k)).

  Definition qgain k p q : Q := if Qle_bool (s k) p && Qle_bool q (b k) then b k - s k else 0.
  Definition qobserve k p q := observation (shown v) k (Qle_bool (s k) p) (Qle_bool q (b k)).

  Definition acts_as (p q : R) (x y : Q) := forall k, (k < m)%nat ->
    at_most (Q2R (s k)) p = Qle_bool (s k) x /\ at_most q (Q2R (b k)) = Qle_bool y (b k).

  Lemma at_most_spec a c x y : (a <= c <-> Q2R x <= Q2R y) -> at_most a c = Qle_bool x y.
  Proof. rewrite <- le_spec. unfold at_most. destruct Rle_dec, Qle_bool; intuition easy. Qed.

  Lemma acts_as_itself x y : acts_as (Q2R x) (Q2R y) x y.
  Proof. split; now apply at_most_spec. Qed.

  Lemma same_effect p q x y k : acts_as p q x y -> p <= q -> (k < m)%nat ->
    gain_at v k p q = Q2R (qgain k x y) /\ observe v k p q = qobserve k x y.
  Proof.
    intros H order K. unfold gain_at, qgain, observe, qobserve. destruct (H k K) as [<- <-].
    split; trivial. unfold at_most, gft. do 2 destruct Rle_dec; cbn [andb];
      rewrite ?Q2R_minus, ?zero_spec; branches; lra.
  Qed.

  Definition sellers := map (fun k => s k) (seq 0 m).
  Definition buyers := map (fun k => b k) (seq 0 m).
  Definition qfixed x := fold_right (fun k rest => Qred (qgain k x x + rest)) 0%Q.

  Lemma in_points {A} (f : nat -> A) k : (k < m)%nat -> In (f k) (map f (seq 0 m)).
  Proof. intros. apply in_map, in_seq. lia. Qed.

  Lemma members n ks : is_profile (repeat m n) ks -> Forall (fun k => (k < m)%nat) ks.
  Proof. revert ks. induction n; inversion 1; auto. Qed.

  Lemma qfixed_spec x ks :
    Forall (fun k => (k < m)%nat) ks -> fixed_gain v (Q2R x) ks = Q2R (qfixed x ks).
  Proof.
    induction 1 as [|k ks K _ IH]; [exact (eq_sym zero_spec)|]. cbn [fixed_gain qfixed fold_right].
    rewrite reduced_spec, Q2R_plus. f_equal; trivial.
    apply same_effect; auto using acts_as_itself, Rle_refl.
  Qed.

  (** * From above. The learner goes by the points that each round has left possible. *)

  Definition alike (seen : nat -> nat) o : mask := map (fun k => seen k =? o) (seq 0 m).
  Definition real_prices '(x, y) := (Q2R x, Q2R y).

  Definition qmay_post '(x, y) :=
    Qle_bool 0 x && Qle_bool x y && Qle_bool y 1 && (negb (one_price v) || Qeq_bool x y).

  Lemma qmay_post_spec xy : qmay_post xy = true -> may_post v (real_prices xy).
  Proof.
    destruct xy as [x y]. unfold qmay_post, may_post, real_prices.
    rewrite !andb_true_iff, orb_true_iff, !le_spec, eq_spec, zero_spec, one_spec.
    destruct (one_price v); intuition easy.
  Qed.

  Variable plan : list (list mask * list (Q * (Q * Q))).

  Definition move (h : list mask) :=
    match find (fun e => if list_eq_dec mask_dec (fst e) h then proper qmay_post (snd e) else false)
      plan
    with Some e => snd e | None => [(1, (0, 0))%Q] end.

  Lemma move_proper h : proper qmay_post (move h) = true.
  Proof.
    unfold move. destruct find eqn:E; [|cbn; now destruct (one_price v)].
    apply find_some in E as [_ E]. now destruct list_eq_dec.
  Qed.

  Definition masks : history -> list mask :=
    map (fun '(p, q, o) => alike (fun k => observe v k p q) o).
  Definition planned : learner := fun h => lift real_prices (move (masks h)).

  Fixpoint qearned h ks : Q :=
    match ks with
    | [] => 0
    | k :: ks => qmean (move h) (fun '(x, y) =>
        qgain k x y + qearned (alike (fun j => qobserve j x y) (qobserve k x y) :: h) ks)%Q
    end.

  Lemma alike_ext f g o : (forall k, (k < m)%nat -> f k = g k) -> alike f o = alike g o.
  Proof. intros H. apply map_ext_in. intros k K%in_seq. now rewrite H by lia. Qed.

  Lemma qearned_spec ks : Forall (fun k => (k < m)%nat) ks ->
    forall h, earned v planned h ks = Q2R (qearned (masks h) ks).
  Proof.
    induction 1 as [|k ks K _ IH]; intros h; [exact (eq_sym zero_spec)|]. apply qmean_spec.
    intros w [x y] [_ (_ & order & _)%qmay_post_spec]%(proper_members _ _ _ _ (move_proper _)).
    assert (E := fun k => same_effect _ _ x y k (acts_as_itself x y) order).
    cbn [real_prices]. rewrite Q2R_plus, IH. destruct (E k K) as [-> ->]. cbn [masks map].
    now rewrite (alike_ext _ (fun j => qobserve j x y)) by apply E.
  Qed.

  Definition sequences := profiles (repeat m (horizon v)).

  Definition upper (value : Q) : bool := forallb (fun ks =>
    let allowed := (value + factor v * qearned [] ks)%Q in
    forallb (fun x => Qle_bool (qfixed x ks) allowed) (0%Q :: sellers)) sequences.

  Lemma upper_sound value : upper value = true ->
    forall ks price, is_sequence v ks -> in_unit price -> regret v planned ks price <= Q2R value.
  Proof.
    unfold upper. rewrite forallb_forall. intros H ks price S [P _].
    specialize (H ks (proj2 (in_profiles _ _) S)). apply members in S.
    destruct (rounded Q2R 0 sellers price) as (x & X & [_ B] & top); [now rewrite zero_spec|].
    cbv zeta in H. rewrite forallb_forall in H. apply H, le_spec in X.
    rewrite Q2R_plus, Q2R_mult, <- qfixed_spec in X by trivial.
    unfold regret. rewrite qearned_spec by trivial. cbn [masks map].
    enough (fixed_gain v price ks <= fixed_gain v (Q2R x) ks) by lra. clear H X.
    induction S as [|k ks K _ IH]; [apply Rle_refl|]. apply Rplus_le_compat; trivial.
    specialize (top _ (in_points (fun k => s k) k K)). unfold gain_at, gft. branches; lra.
  Qed.

  (** * From below. [best] is the most that any learner gains against weighted sequences. *)

  (** One price cannot be refused by a seller and by a buyer who would trade with each other. *)
  Definition possible '(x, y) := Qle_bool x y && (negb (one_price v) ||
    forallb (fun sk => forallb (fun bk => Qle_bool sk x || Qle_bool y bk || negb (Qle_bool sk bk))
                               buyers) sellers).

  Definition posts := filter possible (list_prod (0%Q :: sellers) (1%Q :: buyers)).

  Lemma posts_cover p q : may_post v (p, q) -> exists x y, In (x, y) posts /\ acts_as p q x y.
  Proof.
    intros (P & order & Q1 & single).
    destruct (rounded Q2R 0 sellers p) as (x & X & [_ below] & top); [now rewrite zero_spec|].
    destruct (rounded (fun y => - Q2R y) 1 buyers (- q)) as (y & Y & [_ above] & bottom);
      [rewrite one_spec; lra|].
    exists x, y. split.
    - apply filter_In. split; [now apply in_prod|]. apply andb_true_intro.
      split; [apply le_spec; lra|]. destruct (one_price v); trivial. specialize (single eq_refl).
      apply forallb_forall. intros sk S. apply forallb_forall. intros bk B.
      destruct (Qle_bool sk bk) eqn:E; [apply le_spec in E | apply orb_true_r].
      rewrite !orb_true_iff, !le_spec. generalize (top sk S) (bottom bk B). lra.
    - intros k K.
      generalize (top _ (in_points (fun k => s k) k K)) (bottom _ (in_points (fun k => b k) k K)).
      split; apply at_most_spec; lra.
  Qed.

  Definition weighted := list (Q * list nat).

  Definition after (seen : mask) (A : weighted) : weighted :=
    map (fun '(w, ks) => (w, tl ks)) (filter (fun '(_, ks) => nth (hd O ks) seen false) A).

  Definition recall (f : mask -> Q) (keys : list mask) : mask -> Q :=
    let known := map (fun key => (key, f key)) keys in
    fun key => match find (fun e => if mask_dec (fst e) key then true else false) known with
               | Some e => snd e
               | None => f key
               end.

  Lemma recall_spec f keys key : recall f keys key = f key.
  Proof.
    unfold recall. destruct find eqn:E; trivial.
    apply find_some in E as [(k & <- & _)%in_map_iff E]. cbn [fst snd] in *.
    destruct (mask_dec _ _) in E; congruence.
  Qed.

  Definition split_by '(x, y) := alike (fun k => qobserve k x y).
  Definition blocks := nodup mask_dec (flat_map (fun xy =>
    map (split_by xy) (seq 0 (m + 4))) posts).

  Fixpoint best (keys : list mask) (n : nat) (A : weighted) : Q :=
    match n, A with
    | O, _ | _, [] => 0
    | S n, _ =>
        let later := recall (fun seen => best keys n (after seen A)) keys in
        qmax (map (fun xy => qmean A (fun ks => qgain (hd O ks) (fst xy) (snd xy))
                             + qsum (m + 4) (fun o => later (split_by xy o)))%Q posts)
    end.

  Definition well_formed n (A : weighted) :=
    forall w ks, In (w, ks) A -> 0 <= Q2R w /\ is_profile (repeat m n) ks.

  Lemma by_observation n A seen (f : nat -> list nat -> R) :
    well_formed (S n) A -> (forall k, (k < m)%nat -> (seen k < m + 4)%nat) ->
    mean (lift id A) (fun ks => f (seen (hd O ks)) (tl ks)) =
    sum (m + 4) (fun o => mean (lift id (after (alike seen o) A)) (f o)).
  Proof.
    intros W small. induction A as [|[w ks] A IH]; [cbn; rewrite sum_const; ring|].
    assert (K : (hd O ks < m)%nat) by (destruct (W w ks) as [_ P]; [now left | now inversion P]).
    simpl mean at 1. unfold id at 1 2. rewrite IH by (intros ? ? ?; apply W; now right).
    rewrite (sum_split _ _ _ (small _ K)). symmetry.
    rewrite (sum_split _ _ _ (small _ K)), <- Rplus_assoc.
    assert (N : forall o, nth (hd O ks) (alike seen o) false = (seen (hd O ks) =? o)).
    { intros o. unfold alike.
      assert (L : forall len a, length (map (fun k => seen k =? o) (seq a len)) = len)
        by (induction len; cbn; auto).
      rewrite (nth_indep _ _ (seen O =? o)) by now rewrite L.
      now rewrite (map_nth (fun k => seen k =? o)), seq_nth. }
    unfold after. cbn [filter]. f_equal.
    - now rewrite N, Nat.eqb_refl.
    - apply sum_ext. intros o _. rewrite N, (Nat.eqb_sym o). now destruct (_ =? o).
  Qed.

  Lemma best_sound l keys : is_learner v l -> forall n A h, well_formed n A ->
    mean (lift id A) (earned v l h) <= Q2R (best keys n A).
  Proof.
    intros L. induction n as [|n IH]; intros A h W.
    { rewrite (qmean_spec id A _ (fun _ => 0%Q)), <- (qmean_spec id A (fun _ => 0)), mean_const;
        cbn [best]; rewrite ?zero_spec; trivial; [lra|]. intros w ks [_ P]%W. now inversion P. }
    destruct A as [|a A']; [cbn [best]; rewrite zero_spec; apply Rle_refl|].
    cbn [best]. set (A := a :: A') in *. clearbody A.
    assert (K : forall w ks, In (w, ks) (lift id A) ->
      exists k rest, ks = k :: rest /\ (k < m)%nat).
    { intros ? ? ([w ks] & [= <- <-] & [_ P]%W)%in_map_iff. inversion P. now exists x, l0. }
    rewrite (mean_ext _ _ (fun ks => mean (l h) (fun '(p, q) =>
      gain_at v (hd O ks) p q + earned v l ((p, q, observe v (hd O ks) p q) :: h) (tl ks))))
      by now intros w ks (k & rest & -> & _)%K.
    rewrite mean_swap. apply (mean_at_most (may_post v)); trivial. intros [p q] P.
    destruct (posts_cover p q P) as (x & y & I & same). destruct P as (_ & order & _).
    eapply Rle_trans; [|apply qmax_spec, in_map, I]. cbn [fst snd]. rewrite Q2R_plus.
    rewrite (mean_ext _ _ (fun ks => Q2R (qgain (hd O ks) x y) +
      1 * earned v l ((p, q, qobserve (hd O ks) x y) :: h) (tl ks))).
    2: { intros w ks (k & rest & -> & M)%K. cbn [hd tl].
         destruct (same_effect p q x y k same order M) as [-> ->]. ring. }
    rewrite mean_linear, Rmult_1_l. apply Rplus_le_compat; [right; now apply qmean_spec|].
    rewrite (by_observation n A (fun k => qobserve k x y) (fun o => earned v l ((p, q, o) :: h)));
      trivial.
    - erewrite <- qsum_spec by reflexivity. apply sum_le. intros o _. rewrite recall_spec. apply IH.
      intros ? ? ([w ks] & [= <- <-] & [[? P]%W _]%filter_In)%in_map_iff. now inversion P.
    - intros k M. unfold qobserve.
      destruct (shown v), (Qle_bool (s k) x), (Qle_bool y (b k)); cbn; lia.
  Qed.

  (** The adversary draws a sequence, with the price that is best on it. *)
  Definition lower (adversary : list (Q * (list nat * Q))) (value : Q) : bool :=
    proper (fun '(ks, x) => member ks sequences && Qle_bool 0 x && Qle_bool x 1) adversary &&
    Qle_bool 0 (factor v) &&
    Qle_bool value (qmean adversary (fun '(ks, x) => qfixed x ks) -
                    factor v * best blocks (horizon v) (map (fun '(w, (ks, _)) =>
                      (w, ks)) adversary)).

  Lemma lower_sound adversary value : lower adversary value = true -> forall l, is_learner v l ->
    exists ks price, is_sequence v ks /\ in_unit price /\ Q2R value <= regret v l ks price.
  Proof.
    intros [[P F%le_spec]%andb_prop V%le_spec]%andb_prop l L. set (test := fun _ => _) in P.
    pose (good (e : list nat * Q) := is_sequence v (fst e) /\ in_unit (Q2R (snd e))).
    assert (T : forall e, test e = true -> good e).
    { intros [ks x]. unfold test.
      rewrite !andb_true_iff, member_spec, !le_spec, zero_spec, one_spec.
      now intros [[S%in_profiles ?] ?]. }
    destruct (above_mean good (lift id adversary)
      (fun e => fixed_gain v (Q2R (snd e)) (fst e) + - Q2R (factor v) * earned v l [] (fst e)))
      as ([ks x] & [S U] & H); [now apply proper_spec with test|].
    exists ks, (Q2R x). repeat (split; trivial); [apply U ..|].
    rewrite mean_linear, (qmean_spec id _ _ (fun '(ks, x) => qfixed x ks)) in H.
    2: { intros w [js y] [_ [G _]%T]%(proper_members _ _ _ _ P). eapply qfixed_spec, members, G. }
    rewrite Q2R_minus, Q2R_mult in V. rewrite zero_spec in F. set (A := map _ adversary) in V.
    replace (mean _ _) with (mean (lift id A) (earned v l [])) in H
      by (unfold A; clear; induction adversary as [|[? []] ? IH]; simpl; now rewrite ?IH).
    assert (mean (lift id A) (earned v l []) <= Q2R (best blocks (horizon v) A)).
    { apply best_sound; trivial.
      now intros ? ? ([w [js y]] & [= <- <-] & [? [G _]%T]%(proper_members _ _ _ _ P))%in_map_iff. }
    unfold regret. cbn [fst snd] in H. nra.
  Qed.

  Theorem strategies_sound adversary value :
    upper value && lower adversary value = true -> is_minimax v value.
  Proof.
    intros [U L]%andb_prop. split; [|now apply lower_sound with adversary].
    exists planned. split; [|now apply upper_sound].
    intros h. apply proper_spec with qmay_post; auto using qmay_post_spec, move_proper.
  Qed.
End Strategies.
