(** Lemmas on finite laws, and Yao's principle. *)

From Coq Require Export FunctionalExtensionality Classical_Prop.
From Gamecert Require Export Probability Chance.

Lemma holdsP (c : Prop) : Bool.reflect c (holds c).
Proof.
  unfold holds. destruct (ClassicalDedekindReals.sig_not_dec c) as [H|H];
    constructor; [exact (NNPP c H) | exact H].
Qed.

Lemma holds_true (c : Prop) : c -> holds c = true.
Proof. now destruct (holdsP c). Qed.

Lemma holds_false (c : Prop) : ~ c -> holds c = false.
Proof. now destruct (holdsP c). Qed.

Lemma sum_first n f : sum (S n) f = f O + sum n (fun i => f (S i)).
Proof. induction n; cbn in *; lra. Qed.

Lemma sum_join n m f : sum (n + m) f = sum n f + sum m (fun i => f (n + i)%nat).
Proof. induction m; rewrite ?Nat.add_0_r, ?Nat.add_succ_r; cbn; lra. Qed.

Lemma sum_single n k c : (k < n)%nat -> sum n (fun i => if i =? k then c else 0) = c.
Proof.
  intros K. rewrite (sum_split n _ k K), Nat.eqb_refl, sum_zero;
    [ring | intros i _; now destruct (i =? k)].
Qed.

Lemma sum_between n f a b :
  (forall i, (i < n)%nat -> a <= f i <= b) -> INR n * a <= sum n f <= INR n * b.
Proof. intros H. rewrite <- !sum_const. split; apply sum_le, H. Qed.

Lemma table_first {A} n (f : nat -> A) : table (S n) f = f O :: table n (fun i => f (S i)).
Proof. unfold table. cbn. now rewrite <- seq_shift, map_map. Qed.

Lemma table_length {A} n : forall f : nat -> A, length (table n f) = n.
Proof. induction n; intros f; [easy|]. rewrite table_first. cbn [length]. now rewrite IHn. Qed.

Lemma table_nth {A} n d : forall (f : nat -> A) i, (i < n)%nat -> nth i (table n f) d = f i.
Proof.
  induction n; intros f i I; [lia|]. rewrite table_first. destruct i; [easy|].
  apply (IHn (fun i => f (S i))). lia.
Qed.

Lemma map_keeps_length {A B} (f : A -> B) l : length (map f l) = length l.
Proof. induction l; cbn; auto. Qed.

Lemma law_eq {A} (D : law A) f g : (forall x, f x = g x) -> D f = D g.
Proof. intros. f_equal. now apply functional_extensionality. Qed.

Section Finite.
  Context {A} {possible : A -> Prop} {D : law A} (H : finite_law possible D).

  Lemma law_le f g : (forall x, possible x -> f x <= g x) -> D f <= D g.
  Proof. intros L. elim H; auto using sum_le, Rmult_le_compat_l. Qed.

  Lemma law_ext f g : (forall x, possible x -> f x = g x) -> D f = D g.
  Proof. intros E. apply Rle_antisym; apply law_le; intros x X%E; lra. Qed.

  Lemma law_const c : D (fun _ => c) = c.
  Proof.
    elim H; trivial. intros n w K one _ _ IH.
    rewrite (sum_ext n _ (fun i => c * w i)), sum_scale, one; intros; rewrite ?IH; trivial; ring.
  Qed.

  Lemma law_add f g : D (fun x => f x + g x) = D f + D g.
  Proof.
    elim H; trivial. intros n w K _ _ _ IH. rewrite <- sum_add. apply sum_ext. intros.
    rewrite IH; trivial. ring.
  Qed.

  Lemma law_scale c f : D (fun x => c * f x) = c * D f.
  Proof.
    elim H; trivial. intros n w K _ _ _ IH. rewrite <- sum_scale. apply sum_ext. intros.
    rewrite IH; trivial. ring.
  Qed.

  Lemma law_minus f g : D (fun x => f x - g x) = D f - D g.
  Proof.
    rewrite (law_eq D _ (fun x => f x + -1 * g x)), law_add, law_scale; intros; ring.
  Qed.

  Lemma law_sum n (f : nat -> A -> R) :
    D (fun x => sum n (fun i => f i x)) = sum n (fun i => D (f i)).
  Proof. induction n; cbn; [apply law_const | now rewrite law_add, IHn]. Qed.

  Lemma law_at_most f c : (forall x, possible x -> f x <= c) -> D f <= c.
  Proof. intros. rewrite <- (law_const c). now apply law_le. Qed.

  Lemma law_at_least f c : (forall x, possible x -> c <= f x) -> c <= D f.
  Proof. intros. rewrite <- (law_const c). now apply law_le. Qed.

  Lemma law_attained f : exists x, possible x /\ D f <= f x.
  Proof.
    elim H; [eauto using Rle_refl|]. intros n w K one W _ IH.
    destruct (greatest_index (fun i => K i f) n) as (k & (x & X & above)%IH & top).
    { destruct n; [cbn in one; lra | lia]. }
    exists x. split; trivial. rewrite <- (Rmult_1_r (f x)), <- one, <- sum_scale.
    apply sum_le. intros i I. generalize (W i I) (top i I). nra.
  Qed.

  Lemma finite_bind {B} (Q : B -> Prop) (K : A -> law B) :
    (forall x, possible x -> finite_law Q (K x)) -> finite_law Q (fun f => D (fun x => K x f)).
  Proof.
    intros F. elim H; [intros x X; exact (F x X)|]. intros n w L one W _ IH.
    now apply (finite_mix Q n w (fun i f => L i (fun x => K x f))).
  Qed.

  Lemma finite_map {B} (Q : B -> Prop) (g : A -> B) :
    (forall x, possible x -> Q (g x)) -> finite_law Q (fun f => D (fun x => f (g x))).
  Proof. intros G. apply (finite_bind Q (fun x f => f (g x))). intros. apply finite_sure. auto. Qed.

  Lemma law_swap {W} (E : expectation W) (f : A -> W -> R) :
    (forall x, possible x -> is_bounded (f x)) ->
    is_bounded (fun w => D (fun x => f x w)) /\
    E (fun w => D (fun x => f x w)) = D (fun x => E (f x)).
  Proof.
    intros B. elim H; [intros x X; now split; [apply B|]|]. intros n c K _ _ _ IH.
    assert (forall i, (i < n)%nat -> is_bounded (fun w => c i * K i (fun x => f x w))).
    { intros i []%IH. auto with bounded. }
    split; [now apply bounded_sum|]. rewrite expect_sum by trivial. apply sum_ext.
    intros i [? <-]%IH. now apply expect_scale.
  Qed.

  (** Yao's principle. If inputs drawn from D cost each deterministic algorithm w at least c, then
      any random choice among the algorithms pays c on some one input. *)
  Theorem yao {W} (E : expectation W) (cost : A -> W -> R) c :
    (forall x, possible x -> is_bounded (cost x)) -> (forall w, c <= D (fun x => cost x w)) ->
    exists x, possible x /\ c <= E (cost x).
  Proof.
    intros B hard. destruct (law_swap E cost B) as [bounded swap].
    destruct (law_attained (fun x => E (cost x))) as (x & X & above). exists x. split; trivial.
    apply (expect_le E) in hard; auto with bounded. rewrite expect_const in hard. lra.
  Qed.
End Finite.

(** Moves sums, differences and constants out of the means of the finite law H. *)
Ltac linear H :=
  repeat first [ rewrite (law_const H) | rewrite (law_add H) | rewrite (law_minus H)
               | rewrite (law_scale H) ].

Lemma finite_same {A} (P : A -> Prop) D D' :
  finite_law P D -> (forall f, D f = D' f) -> finite_law P D'.
Proof. now intros H <-%functional_extensionality. Qed.

Lemma finite_proportional n w : (forall i, (i < n)%nat -> 0 <= w i) -> 0 < sum n w ->
  finite_law (fun i => (i < n)%nat) (proportional n w).
Proof.
  intros W total. eapply finite_same.
  - apply (finite_mix _ n (fun i => / sum n w * w i) (fun i f => f i)).
    + rewrite sum_scale. now apply Rinv_l, Rgt_not_eq.
    + auto using Rmult_le_pos, Rlt_le, Rinv_0_lt_compat.
    + intros. now apply finite_sure.
  - intros f. unfold proportional, Rdiv. rewrite Rmult_comm, <- sum_scale. apply sum_ext.
    intros. ring.
Qed.

Lemma proportional_equal n f : proportional n (fun _ => 1) f = average n f.
Proof. unfold proportional, average. now rewrite sum_scale, sum_const, Rmult_1_l, Rmult_1_r. Qed.

Lemma finite_average n : (0 < n)%nat -> finite_law (fun i => (i < n)%nat) (average n).
Proof.
  intros N%lt_0_INR. eapply finite_same; [|apply proportional_equal].
  apply finite_proportional; intros; rewrite ?sum_const; lra.
Qed.

Definition bernoulli (chance : R) : law bool := fun f => chance * f true + (1 - chance) * f false.

Lemma finite_bernoulli chance : 0 <= chance <= 1 -> finite_law (fun _ => True) (bernoulli chance).
Proof.
  intros C. eapply finite_same.
  - apply (finite_mix _ 2 (fun i => if i =? 0 then chance else 1 - chance) (fun i f => f (i =? 0))).
    + cbn. ring.
    + intros [|i] _; cbn; lra.
    + intros. now apply finite_sure.
  - intros f. unfold bernoulli. cbn. ring.
Qed.

Section Product.
  Context {A : Type} (possible : A -> Prop).

  Lemma finite_product n : forall D, (forall i, (i < n)%nat -> finite_law possible (D i)) ->
    finite_law (fun l => length l = n /\ Forall possible l) (product D n).
  Proof.
    induction n; intros D H; [now apply finite_sure|]. cbn.
    apply (finite_bind (H O ltac:(lia))
             _ (fun x f => product (fun i => D (S i)) n (fun rest => f (x :: rest)))).
    intros x X. eapply (finite_map (IHn (fun i => D (S i)) ltac:(intros; apply H; lia))).
    intros l [<- L]. auto.
  Qed.

  Lemma finite_iid D n : finite_law possible D ->
    finite_law (fun l => length l = n /\ Forall possible l) (iid D n).
  Proof. intros. now apply finite_product. Qed.

  (** Outcome k is independent of the earlier ones. *)
  Lemma product_fresh d n : forall D k (F : list A -> A -> R),
    (forall i, (i < n)%nat -> finite_law possible (D i)) -> (k < n)%nat ->
    (forall l m, (forall i, (i < k)%nat -> nth i l d = nth i m d) -> F l = F m) ->
    product D n (fun l => F l (nth k l d)) = product D n (fun l => D k (F l)).
  Proof.
    induction n; intros D k F H K early; [lia|].
    assert (later : forall i, (i < n)%nat -> finite_law possible (D (S i))) by (intros; apply H;
      lia).
    destruct k; cbn.
    - replace F with (fun _ : list A => F []) by (extensionality l; now apply early).
      rewrite (law_const (H O K)), (law_const (finite_product n _ later)). apply law_eq.
      intros x. apply (law_const (finite_product n _ later)).
    - apply law_eq. intros x. apply (IHn _ k (fun l => F (x :: l)) later); [lia|].
      intros l m same. apply early. intros [|i] I; [easy | apply same; lia].
  Qed.

  Lemma product_marginal d n D k f : (forall i, (i < n)%nat -> finite_law possible (D i)) ->
    (k < n)%nat -> product D n (fun l => f (nth k l d)) = D k f.
  Proof.
    intros H K. rewrite (product_fresh d n D k (fun _ => f) H K) by trivial.
    apply (law_const (finite_product n D H)).
  Qed.

  Lemma product_sum d n D (f : nat -> A -> R) :
    (forall i, (i < n)%nat -> finite_law possible (D i)) ->
    product D n (fun l => sum n (fun k => f k (nth k l d))) = sum n (fun k => D k (f k)).
  Proof.
    intros H. rewrite (law_sum (finite_product n D H)). apply sum_ext. intros.
    now apply product_marginal.
  Qed.
End Product.

Lemma iid_first {A} (D : law A) n f :
  iid D (S n) f = D (fun x => iid D n (fun rest => f (x :: rest))).
Proof. reflexivity. Qed.

Lemma iid_map {A B} (D : law A) (g : A -> B) n : forall f,
  iid D n (fun l => f (map g l)) = iid (fun f => D (fun x => f (g x))) n f.
Proof.
  induction n; intros f; [easy|]. rewrite !iid_first. apply law_eq. intros x.
  apply (IHn (fun l => f (g x :: l))).
Qed.
